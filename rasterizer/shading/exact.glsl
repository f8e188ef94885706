// A GPU's reciprocal and root are approximate. One step with fused multiply-adds rounds them correctly.
// Tiny operands are scaled up first, or the step's remainder would be flushed to zero.
float gr_divide(float dividend, float b)
{
    precise bool tiny = abs(dividend) < 1e-24;
    precise float a = tiny ? dividend * 4294967296.0 : dividend;
    precise float estimate = 1.0 / b;
    precise float reciprocal = fma(fma(-b, estimate, 1.0), estimate, estimate);
    precise float rough = a * reciprocal;
    precise float refined = fma(fma(-b, rough, a), reciprocal, rough);
    precise bool special = isnan(refined) || rough == 0.0;
    precise float quotient = special ? a * estimate : refined;
    precise float result = tiny ? quotient * (1.0 / 4294967296.0) : quotient;
    return result;
}

float gr_sqrt(float square)
{
    precise bool tiny = square < 1e-24;
    precise float x = tiny ? square * 4294967296.0 : square;
    precise float estimate = inversesqrt(x);
    precise float rough = x * estimate;
    precise float refined = fma(fma(-rough, rough, x), 0.5 * estimate, rough);
    precise float root = isnan(refined) ? sqrt(x) : refined;
    precise float result = tiny ? root * (1.0 / 65536.0) : root;
    return result;
}
