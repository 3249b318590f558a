/* The requests and markers of enzyme-rules, for C and C++.
 *
 * No library defines them: each call is replaced with a derivative when the program is compiled.
 *
 *     double slope = __enzyme_autodiff((void *)square, 3.0);
 *     __enzyme_autodiff((void *)loss, enzyme_dup, weights, gradient, enzyme_const, data, n);
 *
 * For a result other than a double, C++ names the type, as in __enzyme_autodiff<Pair>(f, x, y).
 * C declares another request with any suffix: struct pair __enzyme_autodiff_pair(void *, ...);
 */
#ifndef ENZYME_RULES_H
#define ENZYME_RULES_H

/* In CUDA they serve the host and the device alike. */
#ifdef __CUDA__
#pragma clang force_cuda_host_device begin
#pragma clang attribute push(__attribute__((device)), apply_to = variable(is_global))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Before an argument. */
extern int enzyme_const;      /* value: it has no derivative */
extern int enzyme_out;        /* value: reverse mode returns its adjoint */
extern int enzyme_dup;        /* value, shadow */
extern int enzyme_dupnoneed;  /* as enzyme_dup, but the caller does not read what is written there */
extern int enzyme_dupv;       /* stride in bytes, pointer, first shadow */
extern int enzyme_dupnoneedv; /* both of these */
extern int enzyme_interleave; /* the shadows of all the values before it */
extern int enzyme_vector;     /* in a batch: one value for each set of arguments */
extern int enzyme_scalar;     /* in a batch: one value for all sets */

/* The result. */
extern int enzyme_primal_return; /* the function's own result comes first */
extern int enzyme_noret;         /* it is left out */
extern int enzyme_const_return, enzyme_active_return, enzyme_dup_return;

/* Options of the whole request. */
extern int enzyme_width;            /* W: so many directions at once */
extern int enzyme_checkpoint;       /* BYTES: long loops keep checkpoints within this budget */
extern int enzyme_runtime_activity; /* a pointer that equals its shadow is constant */
extern int enzyme_strong_zero;      /* a zero derivative times an infinity or a NaN is zero */
extern int enzyme_nan_check;        /* stop where a derivative first is NaN */
extern int enzyme_deferred_errors;  /* a missing derivative is an error only if it is reached */
extern int enzyme_strict_math;      /* derivative arithmetic is neither fused nor reordered */

/* The tape of a split gradient. */
extern int enzyme_allocated; /* the size of the buffer */
extern int enzyme_tape;      /* the buffer */
extern int enzyme_nofree;    /* __enzyme_reverse keeps the tape */

/* Inside differentiated code: the number without its derivative, and the types of memory that is only copied. */
double __enzyme_ignore_derivatives(double);
void __enzyme_double(const void *, ...);
void __enzyme_float(const void *, ...);
void __enzyme_integer(const void *, ...);
void __enzyme_pointer(const void *, ...);

/* Gives back the memory that gradients keep for their next call. A program that has a gradient has this too. */
void enzyme_rules_release_tape(void);

#ifdef __cplusplus
}

extern "C++" {
template <class Result = double> Result __enzyme_autodiff(...);
template <class Result = double> Result __enzyme_fwddiff(...);
template <class Result = void *> Result __enzyme_augmentfwd(...);
template <class Result = double> Result __enzyme_reverse(...);
template <class Result = double> Result __enzyme_fwdsplit(...);
template <class Result = double> Result __enzyme_error_estimate(...);
template <class Result = void> Result __enzyme_batch(...);
}
#else
double __enzyme_autodiff(void *, ...);       /* reverse mode */
double __enzyme_fwddiff(void *, ...);        /* forward mode */
void *__enzyme_augmentfwd(void *, ...);      /* runs the function, and returns a tape */
double __enzyme_reverse(void *, ...);        /* the reverse sweep from a tape */
double __enzyme_fwdsplit(void *, ...);       /* tangents from a tape */
double __enzyme_error_estimate(void *, ...); /* forward mode on rounding errors */
void __enzyme_batch(void *, ...);            /* the function on several sets of arguments */
#endif

#ifdef __CUDA__
#pragma clang attribute pop
#pragma clang force_cuda_host_device end
#endif

#endif
