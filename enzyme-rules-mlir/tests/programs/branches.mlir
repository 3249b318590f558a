// Choices with and without results, an else and cases. The arms that are not taken would give NaN.
func.func @f(%x: memref<?xf64>, %y: memref<?xf64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0.0 : f64
  %n = memref.dim %x, %c0 : memref<?xf64>
  scf.for %i = %c0 to %n step %c1 {
    %v = memref.load %x[%i] : memref<?xf64>
    %w = memref.load %y[%i] : memref<?xf64>
    %positive = arith.cmpf ogt, %v, %zero : f64
    %root = math.sqrt %v : f64
    %chosen = arith.select %positive, %root, %w : f64
    %r = scf.if %positive -> f64 {
      %l = math.log %v : f64
      %p = arith.mulf %l, %w : f64
      scf.yield %p : f64
    } else {
      scf.yield %v : f64
    }
    %k = arith.remui %i, %c3 : index
    %s = scf.index_switch %k -> f64
    case 0 {
      %p = arith.mulf %r, %chosen : f64
      scf.yield %p : f64
    }
    case 1 {
      scf.yield %zero : f64
    }
    default {
      %e = math.exp %r : f64
      scf.yield %e : f64
    }
    memref.store %s, %y[%i] : memref<?xf64>
    scf.if %positive {
      %p = arith.mulf %s, %v : f64
      memref.store %p, %x[%i] : memref<?xf64>
    }
  }
  return
}
