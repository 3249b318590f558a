use enzyme_rules::patterns;

patterns! {
    variable(angle) => cos(angel) * d(angle);
    function(x) => cso(x) * d(x);
    constant(x) => pi * d(x);
    differential(x) => cos(x) * dx;
    logarithm(x) => ln(x) * d(x);
    external(x) => gsl_sf_psi(x) * d(x);
    ty(z: Complx) => d(z);
}

fn main() {}
