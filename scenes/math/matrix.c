#include "scenes/math.h"

gr_dvec3 gr_perpendicular(gr_dvec3 v)
{
    gr_dvec3 unit = gr_normalize(v);
    gr_dvec3 axis = fabs(unit.x) < 0.9 ? gr_xyz(1, 0, 0) : gr_xyz(0, 0, 1);
    return gr_normalize(gr_along(axis, unit, -gr_dot(axis, unit)));
}

gr_mat4 gr_to_mat4(gr_dmat4 m)
{
    gr_mat4 packed;
    for (int column = 0; column < 4; column++)
        for (int row = 0; row < 4; row++)
            packed.m[column][row] = (float)m.m[column][row];
    return packed;
}

gr_dmat4 gr_identity(void)
{
    return gr_scaling(1, 1, 1);
}

gr_dmat4 gr_from_rows(gr_dvec4 x, gr_dvec4 y, gr_dvec4 z, gr_dvec4 w)
{
    return (gr_dmat4){
        {{x.x, y.x, z.x, w.x}, {x.y, y.y, z.y, w.y}, {x.z, y.z, z.z, w.z}, {x.w, y.w, z.w, w.w}}};
}

gr_dvec4 gr_matrix_row(gr_dmat4 m, int row)
{
    return (gr_dvec4){m.m[0][row], m.m[1][row], m.m[2][row], m.m[3][row]};
}

gr_dmat4 gr_with_row(gr_dmat4 m, int row, gr_dvec4 value)
{
    m.m[0][row] = value.x;
    m.m[1][row] = value.y;
    m.m[2][row] = value.z;
    m.m[3][row] = value.w;
    return m;
}

gr_dmat4 gr_mul(gr_dmat4 a, gr_dmat4 b)
{
    gr_dmat4 product = {0};
    for (int column = 0; column < 4; column++)
        for (int k = 0; k < 4; k++)
            for (int row = 0; row < 4; row++)
                product.m[column][row] += a.m[k][row] * b.m[column][k];
    return product;
}

gr_dmat4 gr_transpose(gr_dmat4 m)
{
    gr_dmat4 flipped;
    for (int column = 0; column < 4; column++)
        for (int row = 0; row < 4; row++)
            flipped.m[column][row] = m.m[row][column];
    return flipped;
}

static double cofactor(const gr_dmat4 *m, int column, int row)
{
    gr_dvec3 minor[3];
    for (int i = 0; i < 3; i++) {
        const double *kept = m->m[i + (i >= column)];
        minor[i] = gr_xyz(kept[row <= 0], kept[1 + (row <= 1)], kept[2 + (row <= 2)]);
    }
    double volume = gr_dot(minor[0], gr_cross(minor[1], minor[2]));
    return (column + row) % 2 ? -volume : volume;
}

double gr_determinant(gr_dmat4 m)
{
    double sum = 0;
    for (int column = 0; column < 4; column++)
        sum += m.m[column][3] * cofactor(&m, column, 3);
    return sum;
}

gr_dmat4 gr_normal_matrix(gr_dmat4 m)
{
    double determinant = gr_determinant(m);
    gr_dmat4 result;
    for (int column = 0; column < 4; column++)
        for (int row = 0; row < 4; row++)
            result.m[column][row] = cofactor(&m, column, row) / determinant;
    return result;
}

gr_dmat4 gr_inverse(gr_dmat4 m)
{
    return gr_transpose(gr_normal_matrix(m));
}

gr_dvec4 gr_transform(gr_dmat4 m, gr_dvec4 v)
{
    return (gr_dvec4){gr_dot4(gr_matrix_row(m, 0), v), gr_dot4(gr_matrix_row(m, 1), v),
                      gr_dot4(gr_matrix_row(m, 2), v), gr_dot4(gr_matrix_row(m, 3), v)};
}

gr_dvec3 gr_transform_point(gr_dmat4 m, gr_dvec3 point)
{
    gr_dvec4 v = gr_transform(m, gr_with_w(point, 1));
    return gr_xyz(v.x / v.w, v.y / v.w, v.z / v.w);
}

gr_dvec3 gr_transform_direction(gr_dmat4 m, gr_dvec3 direction)
{
    return gr_drop_w(gr_transform(m, gr_with_w(direction, 0)));
}

gr_dmat4 gr_translation(double x, double y, double z)
{
    return (gr_dmat4){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {x, y, z, 1}}};
}

gr_dmat4 gr_scaling(double x, double y, double z)
{
    return (gr_dmat4){{{x, 0, 0, 0}, {0, y, 0, 0}, {0, 0, z, 0}, {0, 0, 0, 1}}};
}

gr_dmat4 gr_rotation(gr_dvec3 axis, double degrees)
{
    double s = gr_sin(gr_radians(degrees)), c = gr_cos(gr_radians(degrees));
    if (fmod(degrees, 90) == 0) { /* keep right angles exact */
        s = round(s);
        c = round(c);
    }
    gr_dvec3 a = gr_normalize(axis), b = gr_scale(a, 1 - c);
    return (gr_dmat4){{{a.x * b.x + c, a.x * b.y + a.z * s, a.x * b.z - a.y * s, 0},
                       {a.y * b.x - a.z * s, a.y * b.y + c, a.y * b.z + a.x * s, 0},
                       {a.z * b.x + a.y * s, a.z * b.y - a.x * s, a.z * b.z + c, 0},
                       {0, 0, 0, 1}}};
}

gr_dmat4 gr_place(double x, double y, double z, double yaw_degrees, double scale)
{
    return gr_mul(gr_translation(x, y, z),
                  gr_mul(gr_rotation(gr_xyz(0, 1, 0), yaw_degrees), gr_scaling(scale, scale, scale)));
}

gr_dmat4 gr_look_at(gr_dvec3 eye, gr_dvec3 target, gr_dvec3 up)
{
    gr_dvec3 back = gr_normalize(gr_sub(eye, target));
    gr_dvec3 right = gr_cross(gr_normalize(up), back);
    right = gr_length(right) > 1e-9 ? gr_normalize(right) : gr_perpendicular(back);
    gr_dvec3 above = gr_cross(back, right);
    return gr_from_rows(gr_with_w(right, -gr_dot(right, eye)), gr_with_w(above, -gr_dot(above, eye)),
                        gr_with_w(back, -gr_dot(back, eye)), (gr_dvec4){0, 0, 0, 1});
}

/* depth(d) = -a (1 - near / d) */
static gr_dmat4 perspective(double fov_y, double aspect, double near, double a)
{
    double scale_y = 1 / gr_tan(fov_y / 2);
    return gr_from_rows((gr_dvec4){scale_y / aspect, 0, 0, 0}, (gr_dvec4){0, scale_y, 0, 0},
                        (gr_dvec4){0, 0, a, a * near}, (gr_dvec4){0, 0, -1, 0});
}

gr_dmat4 gr_perspective(double fov_y, double aspect, double near, double far)
{
    return perspective(fov_y, aspect, near, far / (near - far));
}

gr_dmat4 gr_infinite_perspective(double fov_y, double aspect, double near, double epsilon)
{
    return perspective(fov_y, aspect, near, epsilon - 1);
}

gr_dmat4 gr_orthographic(double left, double right, double bottom, double top, double near, double far)
{
    return gr_mul(gr_scaling(2 / (right - left), 2 / (top - bottom), 1 / (near - far)),
                  gr_translation(-(left + right) / 2, -(bottom + top) / 2, near));
}
