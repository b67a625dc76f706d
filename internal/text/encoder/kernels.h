// The arithmetic of the encoder. A matrix of states has a row for each feature
// and a column for each token, so that a vector holds one feature of several
// tokens. The weights are then read where they lie in the file, and no sum runs
// across a vector: each is taken in the same order whatever the vectors' width.
// n, the number of columns, is a multiple of COLUMNS.

enum { COLUMNS = 16 };

// y += a x, where y has m rows, a multiple of 8, and x has k. The element (i, j) of a is a[i*down + j*across].
void encoder_multiply(float *y, const float *a, int down, int across, const float *x, int m, int k, int n);

// Sets each of the m rows of y to its bias, plus the same row of residue unless that is NULL.
void encoder_fill(float *y, const float *bias, const float *residue, int m, int n);

// Normalizes each column over its m rows.
void encoder_normalize(float *y, const float *gain, const float *bias, int m, int n);

// Turns each column, times scale, into shares that add up to 1 over its m rows.
void encoder_softmax(float *y, float scale, int m, int n);

void encoder_gelu(float *y, int count);
