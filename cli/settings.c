#include "settings.h"

static uint32_t given_or(uint32_t given, uint32_t fallback) { return given == CHI_NONE ? fallback : given; }

chi_settings cli_apply_settings(chi_settings settings, const setting_arguments *given) {
    settings.ccd_policy = (chi_ccd_policy)given_or(given->ccd_policy, settings.ccd_policy);
    settings.ccd_budget = given_or(given->ccd_budget, settings.ccd_budget);
    settings.work_budget = given_or(given->work_budget, settings.work_budget);
    settings.substeps = given_or(given->substeps, settings.substeps);
    settings.solver_iterations = given_or(given->iterations, settings.solver_iterations);
    settings.contact_order = (chi_contact_order)given_or(given->contact_order, settings.contact_order);
    if (given->residual > 0) {
        settings.solver_residual = given->residual;
    }
    return settings;
}
