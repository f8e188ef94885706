#include "techniques/shared/gaussian.h"
#include "scenes/math.h"

static double bell(int distance, double sigma)
{
    return gr_exp(-0.5 * distance * distance / (sigma * sigma));
}

void gr_gaussian_weights(float *weights, int radius, double sigma)
{
    double sum = 1;
    for (int i = 1; i <= radius; i++)
        sum += 2 * bell(i, sigma);
    for (int i = 0; i <= radius; i++)
        weights[i] = (float)(bell(i, sigma) / sum);
}
