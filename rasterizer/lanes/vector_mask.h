/* Masks for instruction sets that keep them in ordinary vectors, as -1 or 0 per lane. */
#ifndef GR_LANES_VECTOR_MASK_H
#define GR_LANES_VECTOR_MASK_H

typedef vi vm;

INLINE vm lt_f(vf a, vf b)
{
    return a < b;
}

INLINE vm le_f(vf a, vf b)
{
    return a <= b;
}

INLINE vm eq_f(vf a, vf b)
{
    return a == b;
}

INLINE vm lt_i(vi a, vi b)
{
    return a < b;
}

INLINE vm eq_i(vi a, vi b)
{
    return a == b;
}

INLINE vm lt_u(vu a, vu b)
{
    return a < b;
}

INLINE vm mask_not(vm m)
{
    return ~m;
}

INLINE vi mask_to_int(vm m)
{
    return m;
}

INLINE vm mask_from_bits(unsigned bits)
{
    static const int32_t lane_bits[8] = {1, 2, 4, 8, 16, 32, 64, 128};
    vi each;
    memcpy(&each, lane_bits, sizeof each);
    return (each & (int32_t)bits) == each;
}

#endif
