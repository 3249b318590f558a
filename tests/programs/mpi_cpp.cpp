// ranks: 2
// Buffers and requests in vectors, calls that may throw, and a receive behind a virtual call with nothing active.
#define OMPI_SKIP_MPICXX
#define MPICH_SKIP_MPICXX
#include <vector>

#include "check_mpi.h"

class Exchange {
    std::vector<MPI_Request> requests;

public:
    void start(const std::vector<double> &out, std::vector<double> &in) {
        MPI_Irecv(in.data(), in.size(), MPI_DOUBLE, left, 0, WORLD, &requests.emplace_back());
        MPI_Isend(out.data(), out.size(), MPI_DOUBLE, right, 0, WORLD, &requests.emplace_back());
    }
    ~Exchange() { MPI_Waitall(requests.size(), requests.data(), MPI_STATUSES_IGNORE); }
};

static double steps(double *x, int n) {
    std::vector<double> u(x, x + n);
    for (int step = 0; step < 2; step++) {
        std::vector<double> first(n), second(n), squares(u);
        for (double &each : squares) each *= each;
        {
            Exchange exchange;
            exchange.start(u, first), exchange.start(squares, second);
        }
        for (int i = 0; i < n; i++) u[i] = sin(u[i] * first[n - 1 - i]) + 0.3 * second[i];
    }
    return u[0] * u[n - 1];
}

struct Source {
    virtual double next() = 0;
};

struct Neighbour : Source {
    double next() override {
        double y;
        MPI_Recv(&y, 1, MPI_DOUBLE, left, 1, WORLD, MPI_STATUS_IGNORE);
        return y;
    }
};

Source *source;

static double through_a_pointer(double *x, int n) {
    if (rank == 0) return MPI_Send(x, 1, MPI_DOUBLE, right, 1, WORLD), x[1];
    return x[2] * source->next();
}

int main() {
    start();
    source = new Neighbour;
    CHECK_RANKS(steps);
    CHECK_RANKS(through_a_pointer);
    MPI_Finalize();
}
