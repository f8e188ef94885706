#ifndef GR_TECHNIQUES_GAUSSIAN_H
#define GR_TECHNIQUES_GAUSSIAN_H

/* Fills radius + 1 weights, by distance in texels. Those from -radius to radius sum to 1. */
void gr_gaussian_weights(float *weights, int radius, double sigma);

#endif
