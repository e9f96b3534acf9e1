#include "io/place.h"

#include <math.h>

static const double plain_signs[3] = {-1, -1, 1};

affine place_affine(const place *own, const imcl_layout *layout) {
    affine transform = own->to_world;
    for (int axis = 0; axis < 3 && !own->dimensions; axis++)
        transform.m[axis][axis] = plain_signs[axis] * layout->spacing[axis];
    return transform;
}

static double dot(const affine *transform, int a, int b) {
    const double(*m)[4] = transform->m;
    return m[0][a] * m[0][b] + m[1][a] * m[1][b] + m[2][a] * m[2][b];
}

double affine_step(const affine *transform, int axis) {
    return sqrt(dot(transform, axis, axis));
}

bool affine_is_sheared(const affine *transform, const int64_t size[3], double tolerance) {
    for (int a = 0, b = 1; a < 3; a++, b = (a + 1) % 3)
        if (size[a] > 1 && size[b] > 1 &&
            fabs(dot(transform, a, b)) >
                tolerance * affine_step(transform, a) * affine_step(transform, b))
            return true;
    return false;
}

static void set_normal(affine *transform, int axis) {
    double(*m)[4] = transform->m;
    const int a = (axis + 1) % 3, b = (axis + 2) % 3;
    for (int row = 0; row < 3; row++)
        m[row][axis] =
            m[(row + 1) % 3][a] * m[(row + 2) % 3][b] - m[(row + 2) % 3][a] * m[(row + 1) % 3][b];
    const double length = affine_step(transform, axis);
    for (int row = 0; row < 3 && length > 0; row++)
        m[row][axis] /= length;
}

void affine_complete(affine *transform, int axes) {
    if (axes < 2) {
        const int aside = transform->m[0][0] == 0 && transform->m[1][0] == 0 ? 0 : 2;
        for (int row = 0; row < 3; row++)
            transform->m[row][2] = row == aside;
        set_normal(transform, 1);
    }
    if (axes < 3)
        set_normal(transform, 2);
}

void affine_mend(affine *transform) {
    for (int axis = 0; axis < 3; axis++) {
        if (affine_step(transform, axis) == 0)
            set_normal(transform, axis);
        if (affine_step(transform, axis) == 0)
            transform->m[axis][axis] = plain_signs[axis];
    }
}

void affine_regrid(affine *transform, const double steps[3], const double first[3]) {
    for (int row = 0; row < 3; row++) {
        for (int axis = 0; axis < 3; axis++) {
            transform->m[row][3] += transform->m[row][axis] * first[axis];
            transform->m[row][axis] *= steps[axis];
        }
    }
}

static double apart_at_corner(const affine *a, const affine *b, const int64_t size[3], int corner) {
    double square = 0;
    for (int row = 0; row < 3; row++) {
        double apart = a->m[row][3] - b->m[row][3];
        for (int axis = 0; axis < 3; axis++)
            if (corner >> axis & 1)
                apart += (a->m[row][axis] - b->m[row][axis]) * (double)(size[axis] - 1);
        square += apart * apart;
    }
    return sqrt(square);
}

bool affines_agree(const affine *a, const affine *b, const int64_t size[3]) {
    double step = INFINITY;
    for (int axis = 0; axis < 3; axis++)
        if (size[axis] > 1)
            step = fmin(step, affine_step(a, axis));
    for (int corner = 0; corner < 8; corner++)
        if (apart_at_corner(a, b, size, corner) > step / 2)
            return false;
    return true;
}

bool place_is_turned(const place *own) {
    for (int axis = 0; axis < 3 && own->dimensions; axis++)
        if (own->to_world.m[axis][axis] * plain_signs[axis] <
            affine_step(&own->to_world, axis) * (1 - 1e-12))
            return true;
    return false;
}
