//! The scalar intrinsics that flang leaves to its run-time library. For the rest it calls the C library.

crate::patterns! {
    pub(super) group ALL;

    /// `mod` and `modulo`.
    #[pattern(
        symbol = "_FortranAModReal8",
        aliases = [
            "_FortranAModReal4", "_FortranAModReal10", "_FortranAModReal16",
            "_FortranAModuloReal4", "_FortranAModuloReal8", "_FortranAModuloReal10", "_FortranAModuloReal16",
        ],
    )]
    fortran_mod(x, y, file: &str, line: Int) => d(x) - rint(x / y - ret / y) * d(y);

    /// A complex number to an integer power. The derivative is 0 for n = 0, also at z = 0.
    #[pattern(symbol = "_FortranAzpowi", aliases = ["_FortranAcpowi", "_FortranAzpowk", "_FortranAcpowk"])]
    fortran_complex_power(z: Complex, n: Int) => {
        (if n == 0 || n == 1 || z == 0 && n > 1 { if n == 1 { 1 } else { 0 } } else { n * pow(z, n - 1) }) * d(z)
    }

    /// At 0 the derivative is 1.
    #[pattern(
        symbol = "_FortranAFraction8",
        aliases = ["_FortranAFraction4", "_FortranAFraction10", "_FortranAFraction16"],
    )]
    fortran_fraction(x) => (if x == 0 { 1 } else { ret / x }) * d(x);

    #[pattern(symbol = "_FortranAScale8", aliases = ["_FortranAScale4", "_FortranAScale10", "_FortranAScale16"])]
    fortran_scale(x, n: i64) => ldexp(d(x), if n > 99999 { 99999 } else if n < -99999 { -99999 } else { n });

    /// At 0 the derivative is 0.
    #[pattern(
        symbol = "_FortranASetExponent8",
        aliases = ["_FortranASetExponent4", "_FortranASetExponent10", "_FortranASetExponent16"],
    )]
    fortran_set_exponent(x, n: i64) => (if x == 0 { 0 } else { ret / x }) * d(x);

    /// At 0 the derivative is 0.
    #[pattern(
        symbol = "_FortranARRSpacing8",
        aliases = ["_FortranARRSpacing4", "_FortranARRSpacing10", "_FortranARRSpacing16"],
    )]
    fortran_rrspacing(x) => (if x == 0 { 0 } else { ret / x }) * d(x);

    #[pattern(
        symbol = "_FortranASpacing8",
        aliases = ["_FortranASpacing4", "_FortranASpacing10", "_FortranASpacing16"],
    )]
    fortran_spacing(x) => 0;

    #[pattern(
        symbol = "_FortranAExponent8_4",
        aliases = ["_FortranAExponent4_4", "_FortranAExponent10_4", "_FortranAExponent16_4"],
    )]
    fortran_exponent(x) -> Int => 0;
}
