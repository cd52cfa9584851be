#include <chicane/world.h>
#include <stdio.h>

/* Shoots a 6 mm ball at a 1 mm wall, at 120 m/s: that is 2 m a frame. */
int main(void) {
    chi_error error;
    chi_builder *builder = chi_builder_create(NULL, NULL, &error);

    chi_body_def body = chi_default_body_def();
    chi_collider_def collider = chi_default_collider_def();
    body.type = CHI_BODY_FIXED;
    collider.shape = (chi_shape){.type = CHI_SHAPE_BOX, .half = {0.0005, 1, 1}};
    chi_builder_add_collider(builder, chi_builder_add_body(builder, &body), &collider);

    body.type = CHI_BODY_DYNAMIC;
    body.position.x = -1;
    body.velocity.x = 120;
    collider.shape = (chi_shape){.type = CHI_SHAPE_SPHERE, .radius = 0.003};
    collider.mass = 0.001;
    chi_body_id ball = chi_builder_add_body(builder, &body);
    chi_builder_add_collider(builder, ball, &collider);

    chi_model *model = chi_builder_build(builder, &error);
    chi_world *world = model ? chi_world_create(model, NULL, NULL, &error) : NULL;
    chi_builder_destroy(builder);
    if (!world) {
        (void)fprintf(stderr, "%s\n", error.message);
        return 1;
    }

    chi_body_state state;
    chi_world_step(world);
    chi_world_get_body(world, ball, &state, NULL);
    printf("the ball stopped at x = %.1f mm\n", 1000 * state.position.x);

    chi_world_destroy(world);
    chi_model_destroy(model);
    return state.position.x < 0 ? 0 : 1;
}
