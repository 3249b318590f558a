//! Functions that derivatives need and the C library lacks. A formula calls them by their path, as in
//! `enzyme_rules::special::digamma(x)`. They are emitted in line, without branches.

crate::patterns! {
    /// ψ(x), the derivative of log |Γ(x)|. For x > 0 the error is a few ulps of max(|ψ(x)|, 1), but in quadruple
    /// precision about 1e-20.
    pub fn digamma(x) {
        // Reflection, DLMF 5.5.4. The other arm gets a harmless angle, so that it has finite derivatives too.
        let angle = if x < 0 { x - rint(x) } else { 0.25 };
        let y = if x < 0 { 1 - x } else { x };
        // Ten steps of the recurrence, DLMF 5.5.2, bring any y within reach of the asymptotic series, 5.11.2.
        let low = 1 / y + 1 / (y + 1) + 1 / (y + 2) + 1 / (y + 3) + 1 / (y + 4);
        let high = 1 / (y + 5) + 1 / (y + 6) + 1 / (y + 7) + 1 / (y + 8) + 1 / (y + 9);
        let r = 1 / (y + 10);
        let u = r * r;
        let tail = 691 / 32760 - u * (1 / 12 - u * (3617 / 8160 - u * (43867 / 14364 - u * (174611 / 6600))));
        let series = u * (1 / 12 - u * (1 / 120 - u * (1 / 252 - u * (1 / 240 - u * (1 / 132 - u * tail)))));
        let shifted = log(y + 10) - 0.5 * r - series - high - low;
        if x < 0 { shifted - PI / tan(PI * angle) } else { shifted }
    }

    /// sin(πx), with x reduced exactly.
    pub fn sinpi(x) {
        let r = x - 2 * rint(0.5 * x);
        sin(PI * if abs(r) > 0.5 { copysign(1, r) - r } else { r })
    }

    /// cos(πx), with x reduced exactly.
    pub fn cospi(x) {
        sin(PI * (0.5 - abs(x - 2 * rint(0.5 * x))))
    }
}
