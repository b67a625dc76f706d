// Compiles the kernels for each width of vector, and picks the widest that the processor has.

#include "kernels.h"

#include <math.h>

#define UNROLL _Pragma("GCC unroll 8")

#define LANES 4
#define ROWS 4
#define TARGET
#define NAME(name) name##_128
#include "kernels.inc"

#ifdef __x86_64__
#define LANES 8
#define ROWS 4
#define TARGET __attribute__((target("avx2,fma")))
#define NAME(name) name##_256
#include "kernels.inc"

#define LANES 16
#define ROWS 8
#define TARGET __attribute__((target("avx512f")))
#define NAME(name) name##_512
#include "kernels.inc"

#define WIDEST(name) \
	(__builtin_cpu_supports("avx512f") ? name##_512 : __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? name##_256 : name##_128)
#else
#define WIDEST(name) name##_128
#endif

void encoder_multiply(float *y, const float *a, int down, int across, const float *x, int m, int k, int n) {
	WIDEST(multiply)(y, a, down, across, x, m, k, n);
}

void encoder_fill(float *y, const float *bias, const float *residue, int m, int n) { WIDEST(fill)(y, bias, residue, m, n); }

void encoder_normalize(float *y, const float *gain, const float *bias, int m, int n) { WIDEST(normalize)(y, gain, bias, m, n); }

void encoder_softmax(float *y, float scale, int m, int n) { WIDEST(softmax)(y, scale, m, n); }

void encoder_gelu(float *y, int count) { WIDEST(gelu)(y, count); }
