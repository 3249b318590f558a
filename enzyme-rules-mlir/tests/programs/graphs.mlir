// Branches: a loop with two ways in, a switch, an edge that is there twice, two returns, and blocks out of order.
func.func private @walk(%a: f64, %b: f64, %m: memref<?xf64>) -> f64 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f64
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %p = arith.mulf %a, %b : f64
  %negative = arith.cmpf olt, %a, %zero : f64
  cf.cond_br %negative, ^even(%a, %i0 : f64, i32), ^odd(%p, %b, %i1 : f64, f64, i32)
^late(%l: f64):
  %q = arith.mulf %l, %s : f64
  return %q : f64
^unused:
  return %zero : f64
^even(%e: f64, %i: i32):
  %t = math.cos %e : f64
  %j = arith.addi %i, %i1 : i32
  %small = arith.cmpf olt, %b, %zero : f64
  cf.cond_br %small, ^odd(%t, %e, %j : f64, f64, i32), ^odd(%e, %t, %j : f64, f64, i32)
^odd(%u: f64, %v: f64, %k: i32):
  %w = math.fma %u, %v, %p : f64
  %s = math.sin %w : f64
  %next = arith.addi %k, %i1 : i32
  cf.switch %k : i32, [default: ^even(%s, %next : f64, i32), 3: ^again, 4: ^again, 7: ^last]
^again:
  memref.store %s, %m[%c0] : memref<?xf64>
  %stop = arith.cmpf olt, %p, %zero : f64
  cf.cond_br %stop, ^late(%u : f64), ^odd(%v, %w, %next : f64, f64, i32)
^last:
  return %w : f64
}

func.func @f(%x: memref<?xf64>, %y: memref<?xf64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %x, %c0 : memref<?xf64>
  cf.br ^head(%c1, %x, %y : index, memref<?xf64>, memref<?xf64>)
^head(%i: index, %from: memref<?xf64>, %to: memref<?xf64>):
  %more = arith.cmpi ult, %i, %n : index
  cf.cond_br %more, ^body, ^end
^body:
  %a = memref.load %from[%i] : memref<?xf64>
  %b = memref.load %to[%i] : memref<?xf64>
  %r = call @walk(%a, %b, %from) : (f64, f64, memref<?xf64>) -> f64
  memref.store %r, %to[%i] : memref<?xf64>
  %next = arith.addi %i, %c1 : index
  cf.br ^head(%next, %to, %from : index, memref<?xf64>, memref<?xf64>)
^end:
  return
}
