#include "step/inertia/fall.h"

#include "step/inertia/reflection.h"

/* In steps: the furthest that gravity's time is moved, to take energy and to give it. Where a tree can neither rise nor
 * fall, the equation for it has no meaning. */
#define MOST_TAKEN 8.0
#define MOST_GIVEN 1.0

/* W: of gravity, at the mean velocities. */
static double mean_power(const flying_tree *view) {
    double power = 0;
    EACH_LUMP(i, view, 1) {
        const tree_link *link = &view->links[i];
        power += view->plans[i].lump.mass * dot(view->gravity, velocity_at(link->mean, link->middle.centre));
    }
    return power;
}

/* J. A tree that is not falling has been given gravity's impulse, and with it the work of going straight on. */
static double released_energy(const flying_tree *view, double time) {
    double released = 0;
    EACH_LUMP(i, view, 1) {
        const tree_link *link = &view->links[i];
        vec3 paid_for =
            add_scaled(link->start.centre, velocity_at(link->velocity, link->start.centre), view->falling ? 0 : time);
        released += view->plans[i].lump.mass * dot(view->gravity, sub(link->end.centre, paid_for));
    }
    return released;
}

/* J: of the heights. */
static double height_rounding(const flying_tree *view) {
    double moment = 0;
    EACH_LUMP(i, view, 1) { moment += view->plans[i].lump.mass * norm(view->links[i].end.centre); }
    return 1e-14 * moment * norm(view->gravity);
}

/* Acting for a time t, gravity does the work t (a + b t). */
double chi_find_paid_means(const flying_tree *view, double time, double paced_time) {
    double usual = view->falling ? paced_time : 0;
    chi_find_means(view, paced_time, usual);
    double released = released_energy(view, time);
    double power = mean_power(view);
    bool gives = power * usual < released;
    if (power * usual == released || (gives && !view->falling)) {
        return 0;
    }
    chi_find_means(view, paced_time, usual + time);
    double b = most(mean_power(view) - power, 1e-9 * fabs(power) + 1e-60) / time;
    double a = power - b * usual;
    double least_work_at = -a / (2 * b);
    double offset = sqrt(most(square(a) + 4 * b * released, 0)) / (2 * b);
    double reach = (gives ? MOST_GIVEN : MOST_TAKEN) * time;
    double fall = clamp(least_work_at + copysign(offset, usual - least_work_at), usual - reach, usual + reach);
    chi_find_means(view, paced_time, fall);
    return most(fall * mean_power(view) - released - height_rounding(view), 0);
}
