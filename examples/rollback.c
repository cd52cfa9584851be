#include <chicane/rollback.h>
#include <stdio.h>

/* The game: a player's input is one signed byte, which pushes the ball along X. */
static void apply_inputs(void *context, chi_world *world, const void *inputs) {
    const int8_t *push = inputs;
    chi_vec3 force = {push[0] + push[1], 0, 0};
    chi_world_apply_force(world, *(chi_body_id *)context, force, (chi_vec3){0}, NULL);
}

/* Plays 60 frames, and hears player 1's inputs `delay` frames late. Returns the last hash, or 0. */
static uint64_t play(const chi_model *model, chi_body_id ball, uint64_t delay) {
    chi_rollback_def def = chi_default_rollback_def();
    def.world = chi_world_create(model, NULL, NULL, NULL);
    def.player_count = 2;
    def.input_size = sizeof(int8_t);
    def.before_step = apply_inputs;
    def.context = &ball;
    chi_rollback *peer = chi_rollback_create(&def, NULL, NULL);

    for (uint64_t frame = 0; frame < 60 + delay; frame++) {
        if (frame >= delay) {
            int8_t theirs = frame - delay < 30 ? 5 : -7;
            chi_rollback_add_input(peer, 1, frame - delay, &theirs, NULL);
        }
        if (frame < 60) {
            chi_rollback_add_input(peer, 0, frame, &(int8_t){1}, NULL);
            chi_rollback_advance(peer, NULL);
        }
    }
    chi_rollback_correct(peer);

    chi_confirmed_frame last = {0};
    chi_rollback_get_confirmed(peer, 60, &last, NULL);
    printf("%d rollbacks\n", (int)chi_rollback_get_info(peer).rollbacks);
    chi_rollback_destroy(peer);
    chi_world_destroy(def.world);
    return last.hash;
}

int main(void) {
    chi_builder *builder = chi_builder_create(NULL, NULL, NULL);
    chi_body_def body = chi_default_body_def();
    chi_collider_def collider = chi_default_collider_def();
    collider.shape = (chi_shape){.type = CHI_SHAPE_SPHERE, .radius = 0.1};
    collider.mass = 1;
    chi_body_id ball = chi_builder_add_body(builder, &body);
    chi_builder_add_collider(builder, ball, &collider);
    chi_model *model = chi_builder_build(builder, NULL);
    chi_builder_destroy(builder);

    uint64_t prompt = play(model, ball, 0), late = play(model, ball, 6);
    chi_model_destroy(model);
    return prompt && prompt == late ? 0 : 1;
}
