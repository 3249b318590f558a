double power(double x);
