// The kernels for one width of vector. The includer defines LANES, ROWS, TARGET and NAME.

#define vec NAME(vec)
#define ivec NAME(ivec)
#define INLINE static inline __attribute__((always_inline)) TARGET
#define AT(p) (*(vec *)(p))

typedef float vec __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef int ivec __attribute__((vector_size(4 * LANES)));

// A tile of ROWS rows and wide vectors stays in registers while its k products are added.
INLINE void NAME(tile)(float *y, const float *a, int down, int across, const float *x, int k, int n, int wide) {
	vec sum[ROWS][3];
	UNROLL for (int i = 0; i < ROWS; i++)
		UNROLL for (int v = 0; v < wide; v++) sum[i][v] = AT(y + i * n + v * LANES);
	for (int j = 0; j < k; j++, a += across, x += n) {
		__builtin_prefetch(a + ROWS * down + j * (ROWS - 1)); // the next tile's weights, which lie in a row
		UNROLL for (int i = 0; i < ROWS; i++)
			UNROLL for (int v = 0; v < wide; v++) sum[i][v] += a[i * down] * AT(x + v * LANES);
	}
	UNROLL for (int i = 0; i < ROWS; i++)
		UNROLL for (int v = 0; v < wide; v++) AT(y + i * n + v * LANES) = sum[i][v];
}

static TARGET void NAME(multiply)(float *y, const float *a, int down, int across, const float *x, int m, int k, int n) {
	for (int i = 0; i < m; i += ROWS, y += ROWS * n, a += ROWS * down) {
		for (int t = 0; t < n;) {
			int left = (n - t) / LANES, wide = left == 4 ? 2 : left < 3 ? left : 3;
			if (wide == 3) NAME(tile)(y + t, a, down, across, x + t, k, n, 3);
			if (wide == 2) NAME(tile)(y + t, a, down, across, x + t, k, n, 2);
			if (wide == 1) NAME(tile)(y + t, a, down, across, x + t, k, n, 1);
			t += wide * LANES;
		}
	}
}

static TARGET void NAME(fill)(float *y, const float *bias, const float *residue, int m, int n) {
	for (int i = 0; i < m; i++)
		for (int t = i * n; t < (i + 1) * n; t += LANES) AT(y + t) = (residue ? AT(residue + t) : (vec){0}) + bias[i];
}

static TARGET void NAME(normalize)(float *y, const float *gain, const float *bias, int m, int n) {
	for (float *column = y; column < y + n; column += LANES) {
		vec mean = {0}, spread = {0};
		for (int i = 0; i < m; i++) mean += AT(column + i * n);
		mean /= (float)m;
		for (int i = 0; i < m; i++) spread += (AT(column + i * n) - mean) * (AT(column + i * n) - mean);
		for (int lane = 0; lane < LANES; lane++) spread[lane] = 1 / sqrtf(spread[lane] / m + 1e-12f);
		for (int i = 0; i < m; i++) AT(column + i * n) = (AT(column + i * n) - mean) * spread * gain[i] + bias[i];
	}
}

INLINE vec NAME(max)(vec a, vec b) {
	ivec greater = a > b;
	return (vec)((greater & (ivec)a) | (~greater & (ivec)b));
}

// e^x for x <= 0, as a power of two times a Taylor series. Below e^-40 it stays there, clear of the slow subnormal numbers.
INLINE vec NAME(exp)(vec x) {
	x = NAME(max)(x, (vec){0} - 40.0f);
	ivec power = __builtin_convertvector(x * 1.44269504f - 0.5f, ivec);
	vec whole = __builtin_convertvector(power, vec), r = x - whole * 0.693359375f + whole * 2.12194440e-4f;
	vec series = 1 + r * (1 + r * (1 / 2.f + r * (1 / 6.f + r * (1 / 24.f + r * (1 / 120.f + r * (1 / 720.f))))));
	return series * (vec)((power + 127) << 23);
}

static TARGET void NAME(softmax)(float *y, float scale, int m, int n) {
	for (float *column = y; column < y + n; column += LANES) {
		vec most = AT(column), sum = {0};
		for (int i = 1; i < m; i++) most = NAME(max)(most, AT(column + i * n));
		for (int i = 0; i < m; i++) sum += AT(column + i * n) = NAME(exp)((AT(column + i * n) - most) * scale);
		for (int i = 0; i < m; i++) AT(column + i * n) /= sum;
	}
}

// x times the normal distribution at x, by formula 7.1.26 of Abramowitz and Stegun for erfc.
static TARGET void NAME(gelu)(float *y, int count) {
	for (int i = 0; i < count; i += LANES) {
		vec x = AT(y + i), size = NAME(max)(x, -x), t = 1 / (1 + 0.3275911f * 0.70710678f * size);
		vec tail = t * (0.254829592f + t * (-0.284496736f + t * (1.421413741f + t * (-1.453152027f + t * 1.061405429f))));
		AT(y + i) = NAME(max)(x, (vec){0}) - 0.5f * size * tail * NAME(exp)(-0.5f * x * x);
	}
}

#undef vec
#undef ivec
#undef INLINE
#undef AT
#undef LANES
#undef ROWS
#undef TARGET
#undef NAME
