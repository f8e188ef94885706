/* Elementary functions from IEEE arithmetic alone: range reduction, then a Taylor series. */
#include "scenes/math.h"

/* Each constant is split so that its first part times a small integer is exact. */
static const double half_pi_parts[3] = {0x1.921fb544p0, 0x1.0b4611a6p-34, 0x1.3198a2e037073p-69};
static const double ln2_parts[2] = {0x1.62e42feep-1, 0x1.a39ef35793c76p-33};

/* 1 / n! */
static const double inverse_factorial[18] = {
    1,
    1,
    1 / 2.,
    1 / 6.,
    1 / 24.,
    1 / 120.,
    1 / 720.,
    1 / 5040.,
    1 / 40320.,
    1 / 362880.,
    1 / 3628800.,
    1 / 39916800.,
    1 / 479001600.,
    1 / 6227020800.,
    1 / 87178291200.,
    1 / 1307674368000.,
    1 / 20922789888000.,
    1 / 355687428096000.,
};

/* sin(x + quarters pi / 2) */
static double turned_sine(double x, int quarters)
{
    if (!(fabs(x) < 0x1p20))
        x = fmod(x, 2 * GR_PI);
    if (isnan(x))
        return x;
    double turns = floor(x * (2 / GR_PI) + 0.5);
    for (int i = 0; i < 3; i++)
        x -= turns * half_pi_parts[i];
    unsigned quadrant = (unsigned)((int)turns + quarters);
    bool cosine = quadrant & 1;
    double sum = 0;
    for (int n = cosine ? 16 : 17; n >= 0; n -= 2)
        sum = inverse_factorial[n] - sum * (x * x);
    sum = cosine ? sum : sum * x;
    return quadrant & 2 ? -sum : sum;
}

double gr_sin(double x)
{
    return turned_sine(x, 0);
}

double gr_cos(double x)
{
    return turned_sine(x, 1);
}

double gr_tan(double x)
{
    return gr_sin(x) / gr_cos(x);
}

/* 1 + s / 3 + s^2 / 5 + ..., the series of both atan (s = -x^2) and atanh (s = x^2), over x. */
static double odd_series(double s)
{
    static const double inverse_odd[12] = {1,       1 / 3.,  1 / 5.,  1 / 7.,  1 / 9.,  1 / 11.,
                                           1 / 13., 1 / 15., 1 / 17., 1 / 19., 1 / 21., 1 / 23.};
    double sum = 0;
    for (int n = 11; n >= 0; n--)
        sum = inverse_odd[n] + sum * s;
    return sum;
}

/* For t in [0, 1]. Halving the angle twice brings t below 0.2. */
static double small_atan(double t)
{
    for (int i = 0; i < 2; i++)
        t /= 1 + sqrt(1 + t * t);
    return 4 * t * odd_series(-t * t);
}

double gr_atan2(double y, double x)
{
    double rise = fabs(y), run = fabs(x), angle;
    if (rise == run)
        angle = run == 0 ? 0 : GR_PI / 4;
    else
        angle = rise < run ? small_atan(rise / run) : GR_PI / 2 - small_atan(run / rise);
    return copysign(x < 0 ? GR_PI - angle : angle, y);
}

double gr_acos(double x)
{
    x = gr_clamp(x, -1, 1);
    return gr_atan2(sqrt((1 - x) * (1 + x)), x);
}

double gr_exp(double x)
{
    if (isnan(x))
        return x;
    x = gr_clamp(x, -800, 800);
    double octaves = floor(x / ln2_parts[0] + 0.5);
    x = x - octaves * ln2_parts[0] - octaves * ln2_parts[1];
    double sum = 0;
    for (int n = 13; n >= 0; n--)
        sum = inverse_factorial[n] + sum * x;
    return ldexp(sum, (int)octaves);
}

double gr_log(double x)
{
    if (!(x > 0))
        return x == 0 ? -HUGE_VAL : (double)NAN;
    if (isinf(x))
        return x;
    int octaves;
    double mantissa = frexp(x, &octaves);
    if (mantissa < M_SQRT1_2) {
        mantissa *= 2;
        octaves--;
    }
    double t = (mantissa - 1) / (mantissa + 1);
    return octaves * ln2_parts[0] + (2 * t * odd_series(t * t) + octaves * ln2_parts[1]);
}

double gr_pow(double x, double y)
{
    return y == 0 ? 1 : gr_exp(y * gr_log(x));
}

double gr_srgb_to_linear(double encoded)
{
    return encoded <= 0.04045 ? encoded / 12.92 : gr_pow((encoded + 0.055) / 1.055, 2.4);
}

double gr_linear_to_srgb(double linear)
{
    return linear <= 0.0031308 ? linear * 12.92 : 1.055 * gr_pow(linear, 1 / 2.4) - 0.055;
}

gr_vec3 gr_hex(uint32_t srgb)
{
    return gr_rgb(gr_srgb_to_linear((srgb >> 16 & 255) / 255.0), gr_srgb_to_linear((srgb >> 8 & 255) / 255.0),
                  gr_srgb_to_linear((srgb & 255) / 255.0));
}
