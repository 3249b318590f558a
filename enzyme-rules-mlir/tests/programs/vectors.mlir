// Overlapping vector loads and stores, moves of lanes, and reductions.
func.func @f(%x: memref<?xf64>, %y: memref<?xf64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %start = vector.load %y[%c1] : memref<?xf64>, vector<4xf64>
  %end = scf.for %i = %c0 to %c3 step %c1 iter_args(%carried = %start) -> vector<4xf64> {
    %v = vector.load %x[%i] : memref<?xf64>, vector<4xf64>
    %lane = vector.extract %carried[%i] : f64 from vector<4xf64>
    %all = vector.broadcast %lane : f64 to vector<4xf64>
    %w = vector.fma %v, %all, %carried : vector<4xf64>
    %s = math.sin %w : vector<4xf64>
    vector.store %s, %x[%i] : memref<?xf64>, vector<4xf64>
    %product = vector.reduction <mul>, %v, %lane : vector<4xf64> into f64
    %next = vector.insert %product, %w[2] : f64 into vector<4xf64>
    scf.yield %next : vector<4xf64>
  }
  %largest = vector.reduction <maxnumf>, %end : vector<4xf64> into f64
  %sum = vector.reduction <add>, %end : vector<4xf64> into f64
  %square = vector.shape_cast %end : vector<4xf64> to vector<2x2xf64>
  %row = vector.extract %square[1] : vector<2xf64> from vector<2x2xf64>
  %parts:2 = vector.to_elements %row : vector<2xf64>
  %r = vector.from_elements %parts#1, %largest, %sum, %parts#0 : vector<4xf64>
  vector.store %r, %y[%c0] : memref<?xf64>, vector<4xf64>
  return
}
