/* What each operation means: in GLSL, in C over lanes (rasterizer/shading/operations.h), in C on one
 * integer, and on constants. */
#include "rasterizer/compiler/ir.h"
#include <math.h>

/* These keep a branch around a lookup or another branch, and a loop around another loop. */
enum { CALL_COST = 20, LOOP_COST = 200 };

#define INFIX(symbol) "$0 " symbol " $1"
#define SIGNED(symbol) \
    "uint(int($0) " symbol " int($1))", "(vu)((vi)$0 " symbol " (vi)$1)", \
        "(uint32_t)((int32_t)$0 " symbol " (int32_t)$1)"
#define EVERYWHERE(symbol) INFIX(symbol), INFIX(symbol), INFIX(symbol)

const operation gr_operations[OP_COUNT] = {
    [OP_ADD] = {"float+", KIND_FLOAT, 1, true, INFIX("+"), INFIX("+")},
    [OP_SUBTRACT] = {"float-", KIND_FLOAT, 1, false, INFIX("-"), INFIX("-")},
    [OP_MULTIPLY] = {"float*", KIND_FLOAT, 1, true, INFIX("*"), INFIX("*")},
    [OP_DIVIDE] = {"float/", KIND_FLOAT, 4, false, "gr_divide($0, $1)", INFIX("/")},
    [OP_NEGATE] = {NULL, KIND_FLOAT, 1, false, "-$0", "-$0"},
    [OP_ABS] = {"float:abs", KIND_FLOAT, 1, false, "abs($0)", "abs_f($0)"},
    [OP_SQRT] = {"float:sqrt", KIND_FLOAT, 5, false, "gr_sqrt($0)", "sqrt_f($0)"},
    [OP_FLOOR] = {"float:floor", KIND_FLOAT, 1, false, "floor($0)", "floor_f($0)"},
    [OP_TRUNC] = {"float:trunc", KIND_FLOAT, 1, false, "trunc($0)", "trunc_f($0)"},
    [OP_MIN] = {"float:min", KIND_FLOAT, 4, true, "min($0, $1)", "min_number_f($0, $1)"},
    [OP_MAX] = {"float:max", KIND_FLOAT, 4, true, "max($0, $1)", "max_number_f($0, $1)"},
    [OP_AT_MOST] = {NULL, KIND_FLOAT, 1, false, "min($0, $1)", "min_f($0, $1)"},
    [OP_AT_LEAST] = {NULL, KIND_FLOAT, 1, false, "max($0, $1)", "max_f($0, $1)"},
    [OP_DDX] = {"float:dFdx", KIND_FLOAT, 4, false, "dFdxFine($0)",
                "quad_difference_f($0, 1, gr_batch->derivatives)"},
    [OP_DDY] = {"float:dFdy", KIND_FLOAT, 4, false, "dFdyFine($0)",
                "quad_difference_f($0, 2, gr_batch->derivatives)"},
    [OP_LESS] = {"float<", KIND_BOOL, 1, false, INFIX("<"), "lt_f($0, $1)"},
    [OP_LESS_EQUAL] = {"float<=", KIND_BOOL, 1, false, INFIX("<="), "le_f($0, $1)"},
    [OP_EQUAL] = {"float==", KIND_BOOL, 1, true, INFIX("=="), "eq_f($0, $1)"},
    [OP_IS_NAN] = {"float:isnan", KIND_BOOL, 1, false, "isnan($0)", "is_nan($0)"},
    [OP_TO_INT] = {"float:gr_to_int", KIND_INT, 1, false, "uint(int($0))", "(vu)to_int($0)"},
    [OP_TO_FLOAT] = {NULL, KIND_FLOAT, 1, false, "float(int($0))", "to_float((vi)$0)"},
    [OP_TO_BITS] = {"float:gr_bits", KIND_INT, 0, false, "floatBitsToUint($0)", "(vu)$0"},
    [OP_FROM_BITS] = {"int:intBitsToFloat", KIND_FLOAT, 0, false, "uintBitsToFloat($0)", "(vf)$0"},
    [OP_INT_ADD] = {"int+ uint+", KIND_INT, 1, true, EVERYWHERE("+")},
    [OP_INT_SUBTRACT] = {"int- uint-", KIND_INT, 1, false, EVERYWHERE("-")},
    [OP_INT_MULTIPLY] = {"int* uint*", KIND_INT, 1, true, EVERYWHERE("*")},
    [OP_INT_DIVIDE] = {NULL, KIND_INT, 8, false, SIGNED("/")},
    [OP_UINT_DIVIDE] = {NULL, KIND_INT, 8, false, EVERYWHERE("/")},
    [OP_BIT_AND] = {"int& uint&", KIND_INT, 1, true, EVERYWHERE("&")},
    [OP_BIT_OR] = {"int| uint|", KIND_INT, 1, true, EVERYWHERE("|")},
    [OP_BIT_XOR] = {"int^ uint^", KIND_INT, 1, true, EVERYWHERE("^")},
    [OP_SHIFT_LEFT] = {"int<< uint<<", KIND_INT, 1, false, EVERYWHERE("<<")},
    [OP_INT_SHIFT_RIGHT] = {"int>>", KIND_INT, 1, false, SIGNED(">>")},
    [OP_UINT_SHIFT_RIGHT] = {"uint>>", KIND_INT, 1, false, EVERYWHERE(">>")},
    [OP_INT_MIN] = {"int:min", KIND_INT, 1, true, "uint(min(int($0), int($1)))", "(vu)min_i((vi)$0, (vi)$1)",
                    "(int32_t)$0 < (int32_t)$1 ? $0 : $1"},
    [OP_INT_MAX] = {"int:max", KIND_INT, 1, true, "uint(max(int($0), int($1)))", "(vu)max_i((vi)$0, (vi)$1)",
                    "(int32_t)$0 > (int32_t)$1 ? $0 : $1"},
    [OP_UINT_MIN] = {"uint:min", KIND_INT, 1, true, "min($0, $1)", "min_u($0, $1)", "$0 < $1 ? $0 : $1"},
    [OP_UINT_MAX] = {"uint:max", KIND_INT, 1, true, "max($0, $1)", "max_u($0, $1)", "$0 > $1 ? $0 : $1"},
    [OP_INT_LESS] = {"int<", KIND_BOOL, 1, false, "int($0) < int($1)", "lt_i((vi)$0, (vi)$1)",
                     "(int32_t)$0 < (int32_t)$1"},
    [OP_UINT_LESS] = {"uint<", KIND_BOOL, 1, false, INFIX("<"), "lt_u($0, $1)", INFIX("<")},
    [OP_INT_EQUAL] = {"int== uint==", KIND_BOOL, 1, true, INFIX("=="), "eq_i((vi)$0, (vi)$1)", INFIX("==")},
    [OP_AND] = {NULL, KIND_BOOL, 1, true, INFIX("&&"), "(vm)($0 & $1)", INFIX("&&")},
    [OP_OR] = {NULL, KIND_BOOL, 1, true, INFIX("||"), "(vm)($0 | $1)", INFIX("||")},
    [OP_XOR] = {NULL, KIND_BOOL, 1, true, INFIX("!="), "(vm)($0 ^ $1)", INFIX("!=")},
    [OP_NOT] = {NULL, KIND_BOOL, 1, false, "!$0", "mask_not($0)", "!$0"},
    [OP_SELECT_FLOAT] = {NULL, KIND_FLOAT, 1, false, "$0 ? $1 : $2", "select_f($0, $1, $2)"},
    [OP_SELECT_INT] = {NULL, KIND_INT, 1, false, "$0 ? $1 : $2", "select_u($0, $1, $2)", "$0 ? $1 : $2"},
    [OP_SELECT_BOOL] = {NULL, KIND_BOOL, 1, false, "$0 ? $1 : $2", "mask_select($0, $1, $2)", "$0 ? $1 : $2"},
    [OP_SAMPLE] = {.cost = CALL_COST, .lanes = "gr_sample"},
    [OP_SAMPLE_LOD] = {.cost = CALL_COST, .lanes = "gr_sample_lod"},
    [OP_SAMPLE_GRAD] = {.cost = CALL_COST, .lanes = "gr_sample_grad"},
    [OP_FETCH] = {.cost = CALL_COST, .lanes = "gr_fetch"},
    [OP_FETCH_OWN] = {.cost = CALL_COST, .lanes = "gr_fetch_own"},
    [OP_IF] = {.cost = CALL_COST},
    [OP_LOOP] = {.cost = LOOP_COST},
    [OP_DISCARD] = {.cost = 1},
};

const char *gr_fill_in(const char *pattern, const char *const *operands)
{
    text filled = {0};
    for (const char *mark; (mark = strchr(pattern, '$')); pattern = mark + 2)
        gr_print(&filled, "%.*s%s", (int)(mark - pattern), pattern, operands[mark[1] - '0']);
    return gr_string("%s%s", contents(&filled), pattern);
}

static float flushed(float x)
{
    return fpclassify(x) == FP_SUBNORMAL ? copysignf(0, x) : x;
}

static uint32_t result(float x)
{
    return isnan(x) ? CANONICAL_NAN : bits_of(flushed(x));
}

static float smaller(float x, float y)
{
    return isnan(y) || x < y || (x == y && signbit(x)) ? x : y;
}

static uint32_t compute_float(opcode op, float x, float y)
{
    // clang-format off
    switch (op) {
    case OP_ADD: return result(x + y);
    case OP_SUBTRACT: return result(x - y);
    case OP_MULTIPLY: return result(x * y);
    case OP_DIVIDE: return result(x / y);
    case OP_NEGATE: return result(-x);
    case OP_ABS: return result(fabsf(x));
    case OP_SQRT: return result(sqrtf(x));
    case OP_FLOOR: return result(floorf(x));
    case OP_TRUNC: return result(truncf(x));
    case OP_MIN: case OP_AT_MOST: return result(smaller(x, y));
    case OP_MAX: case OP_AT_LEAST: return result(-smaller(-x, -y));
    case OP_LESS: return x < y;
    case OP_LESS_EQUAL: return x <= y;
    case OP_EQUAL: return x == y;
    case OP_IS_NAN: return (bool)isnan(x);
    case OP_TO_INT: return (uint32_t)(int32_t)x;
    default: return 0; /* a constant's derivative */
    }
    // clang-format on
}

/* Lowering keeps divisors, shift counts and the operand of OP_TO_INT within range. */
uint32_t gr_compute(opcode op, uint32_t a, uint32_t b)
{
    int32_t i = (int32_t)a, j = (int32_t)b;
    // clang-format off
    switch (op) {
    case OP_TO_FLOAT: return bits_of((float)i);
    case OP_TO_BITS: case OP_FROM_BITS: return a;
    case OP_INT_ADD: return a + b;
    case OP_INT_SUBTRACT: return a - b;
    case OP_INT_MULTIPLY: return a * b;
    case OP_INT_DIVIDE: return (uint32_t)(i / j);
    case OP_UINT_DIVIDE: return a / b;
    case OP_BIT_AND: case OP_AND: return a & b;
    case OP_BIT_OR: case OP_OR: return a | b;
    case OP_BIT_XOR: case OP_XOR: return a ^ b;
    case OP_SHIFT_LEFT: return a << b;
    case OP_INT_SHIFT_RIGHT: return (uint32_t)(i >> b);
    case OP_UINT_SHIFT_RIGHT: return a >> b;
    case OP_INT_MIN: return i < j ? a : b;
    case OP_INT_MAX: return i > j ? a : b;
    case OP_UINT_MIN: return a < b ? a : b;
    case OP_UINT_MAX: return a > b ? a : b;
    case OP_INT_LESS: return i < j;
    case OP_UINT_LESS: return a < b;
    case OP_INT_EQUAL: return a == b;
    case OP_NOT: return !a;
    default: return compute_float(op, flushed(float_of(a)), flushed(float_of(b)));
    }
    // clang-format on
}
