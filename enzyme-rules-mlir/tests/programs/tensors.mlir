// A loop that carries a tensor of dynamic size, which goes on the tape.
func.func @f(%x: memref<?xf64>, %y: memref<?xf64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %n = memref.dim %x, %c0 : memref<?xf64>
  %empty = tensor.empty(%n) : tensor<?xf64>
  %start = scf.for %i = %c0 to %n step %c1 iter_args(%t = %empty) -> tensor<?xf64> {
    %v = memref.load %x[%i] : memref<?xf64>
    %next = tensor.insert %v into %t[%i] : tensor<?xf64>
    scf.yield %next : tensor<?xf64>
  }
  %end = scf.for %i = %c0 to %c3 step %c1 iter_args(%t = %start) -> tensor<?xf64> {
    %v = memref.load %y[%i] : memref<?xf64>
    %all = tensor.splat %v[%n] : tensor<?xf64>
    %p = math.fma %t, %all, %start : tensor<?xf64>
    %s = math.tanh %p : tensor<?xf64>
    %pair = tensor.extract_slice %s[%i] [2] [1] : tensor<?xf64> to tensor<2xf64>
    %other = tensor.from_elements %v, %v : tensor<2xf64>
    %q = arith.mulf %pair, %other : tensor<2xf64>
    %next = tensor.insert_slice %q into %s[1] [2] [2] : tensor<2xf64> into tensor<?xf64>
    scf.yield %next : tensor<?xf64>
  }
  scf.for %i = %c0 to %n step %c1 {
    %v = tensor.extract %end[%i] : tensor<?xf64>
    memref.store %v, %y[%i] : memref<?xf64>
  }
  return
}
