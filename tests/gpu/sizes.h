#pragma once

enum { THREADS = 8, BLOCKS = 4, COUNT = THREADS * BLOCKS, STAYING = 5, DYNAMIC_BYTES = 2 * THREADS * sizeof(double) };
