; The shapes in which LLVM leaves enums whose members overlap.

; A `float` goes on whole and as its last two bytes. Its first two come back from the whole.
; request: halves_of_float reverse (dup, const) -> out
; call: [3] [0] 1 1.00390625
; leaves: [3] [6.0234375]
; request: halves_of_float reverse (dup, const) -> out, differentiable
; call: [3] [0] 1 1.00390625
; leaves: [3] [6.0234375]
define double @halves_of_float(ptr %x, i64 %kind) {
entry:
  %wide = load double, ptr %x
  %narrow = fptrunc double %wide to float
  %bits = bitcast float %narrow to i32
  %shifted = lshr i32 %bits, 16
  %last = trunc i32 %shifted to i16
  %is_float = icmp eq i64 %kind, 1
  %tag = trunc i64 %kind to i32
  %small = trunc i64 %kind to i16
  %whole = select i1 %is_float, i32 %bits, i32 %tag
  %end = select i1 %is_float, i16 %last, i16 %small
  %first = and i32 %whole, 65535
  %extended = zext i16 %end to i32
  %second = shl i32 %extended, 16
  %joined = or disjoint i32 %second, %first
  %again = bitcast i32 %joined to float
  %result = fpext float %again to double
  %square = fmul double %result, %result
  ret double %square
}

; The first half of an address travels in a `float`.
; request: address_in_float forward (dup, const) -> dup
; call: [3, 5] [0, 1] 0
; returns: 10
; call: [3, 5] [1, 0] 1
; returns: 6
; request: address_in_float reverse (dup, const) -> out
; call: [3, 5] [0, 0] 0 1
; leaves: [3, 5] [0, 10]
; call: [3, 5] [0, 0] 1 1
; leaves: [3, 5] [6, 0]
define double @address_in_float(ptr %x, i64 %kind) {
entry:
  %place = alloca i64
  %is_float = icmp eq i64 %kind, 1
  br i1 %is_float, label %near, label %far
near:
  %wide = load double, ptr %x
  %narrow = fptrunc double %wide to float
  br label %join
far:
  %second = getelementptr double, ptr %x, i64 1
  %address = ptrtoint ptr %second to i64
  %low = trunc i64 %address to i32
  %boxed = bitcast i32 %low to float
  %shifted = lshr i64 %address, 32
  %high = trunc i64 %shifted to i32
  br label %join
join:
  %first = phi float [ %narrow, %near ], [ %boxed, %far ]
  %last = phi i32 [ 0, %near ], [ %high, %far ]
  %bits = bitcast float %first to i32
  %start = zext i32 %bits to i64
  %extended = zext i32 %last to i64
  %end = shl i64 %extended, 32
  %word = or disjoint i64 %end, %start
  store volatile i64 %word, ptr %place
  %kept = load volatile i64, ptr %place
  br i1 %is_float, label %read_near, label %read_far
read_near:
  %half = trunc i64 %kept to i32
  %number = bitcast i32 %half to float
  %own = fpext float %number to double
  br label %done
read_far:
  %pointer = inttoptr i64 %kept to ptr
  %other = load double, ptr %pointer
  br label %done
done:
  %result = phi double [ %own, %read_near ], [ %other, %read_far ]
  %square = fmul double %result, %result
  ret double %square
}

; Two words that have each been put together are joined. One byte is a truth value too.
; request: four_pieces forward (dup) -> dup
; call: [3] [1]
; returns: 6
; request: four_pieces reverse (dup) -> out
; call: [3] [0] 1
; leaves: [3] [6]
define double @four_pieces(ptr %x) {
  %place = alloca double
  %flag = alloca i8
  %value = load double, ptr %x
  store volatile double %value, ptr %place
  %at1 = getelementptr i8, ptr %place, i64 1
  %at4 = getelementptr i8, ptr %place, i64 4
  %at5 = getelementptr i8, ptr %place, i64 5
  %a = load volatile i8, ptr %place
  %b = load volatile i24, ptr %at1, align 1
  %c = load volatile i8, ptr %at4
  %d = load volatile i24, ptr %at5, align 1
  %truth = and i8 %c, 1
  store volatile i8 %truth, ptr %flag
  %a.wide = zext i8 %a to i64
  %b.wide = zext i24 %b to i64
  %c.wide = zext i8 %c to i64
  %d.wide = zext i24 %d to i64
  %b.placed = shl i64 %b.wide, 8
  %c.placed = shl i64 %c.wide, 32
  %d.placed = shl i64 %d.wide, 40
  %first = or disjoint i64 %b.placed, %a.wide
  %last = or disjoint i64 %d.placed, %c.placed
  %word = or disjoint i64 %last, %first
  %again = bitcast i64 %word to double
  %square = fmul double %again, %value
  ret double %square
}

; A vectoriser reads an `int` and a `float` as one `double`, twice.
; request: lanes_of_double reverse (dup) -> out
; call: [3] [0] 1
; leaves: [3] [7]
define double @lanes_of_double(ptr %x) {
  %record = alloca { i32, float }, align 8
  %wide = load double, ptr %x
  %narrow = fptrunc double %wide to float
  %member = getelementptr i8, ptr %record, i64 4
  store volatile i32 9, ptr %record
  store volatile float %narrow, ptr %member
  %first = call float @last_lane(ptr %record)
  %second = call float @last_lane(ptr %record)
  %square = fmul float %first, %second
  %sum = fadd float %square, %first
  %result = fpext float %sum to double
  ret double %result
}

define float @last_lane(ptr %record) noinline {
  %word = load double, ptr %record
  %lanes = bitcast double %word to <2 x float>
  %last = extractelement <2 x float> %lanes, i64 1
  store volatile i8 9, ptr %record
  ret float %last
}

; A union is read as a `double` before its tag shows that it names a function.
; request: function_in_double reverse (out, const) -> out
; call: 3 0 1
; returns: 6
define double @function_in_double(double %x, i64 %kind) {
entry:
  %place = alloca ptr
  store volatile ptr @squared, ptr %place
  %number = load double, ptr %place
  %is_number = icmp eq i64 %kind, 1
  br i1 %is_number, label %plain, label %call
plain:
  %product = fmul double %number, %x
  ret double %product
call:
  %bits = bitcast double %number to i64
  %function = inttoptr i64 %bits to ptr
  %result = call double %function(double %x)
  ret double %result
}

define double @squared(double %x) {
  %square = fmul double %x, %x
  ret double %square
}

; An address goes as a `double` through memory that is used for nothing else.
; request: address_by_two_copies forward (dup) -> dup
; call: [3] [1]
; returns: 6
; request: address_by_two_copies reverse (dup) -> out
; call: [3] [0] 1
; leaves: [3] [6]
define double @address_by_two_copies(ptr %x) {
  %first = alloca double
  %second = alloca double
  %third = alloca double
  store volatile ptr %x, ptr %first
  call void @copy_as_double(ptr %second, ptr %first)
  call void @copy_as_double(ptr %third, ptr %second)
  %pointer = load volatile ptr, ptr %third
  %value = load double, ptr %pointer
  %square = fmul double %value, %value
  ret double %square
}

define void @copy_as_double(ptr %to, ptr %from) {
  call void asm sideeffect "", "~{memory}"()
  %word = load double, ptr %from
  store double %word, ptr %to
  ret void
}

; The caller's union is read only as a `double`, of which half is then used as a `float`.
; The arguments are 3 and its gradient as `float`s, in the last bytes of `double`s.
; request: single_in_double reverse (dup) -> out
; call: [32] [0] 1
; leaves: [32] [8192]
define double @single_in_double(ptr %union) {
  %first = call double @last_half(ptr %union)
  call void asm sideeffect "", "~{memory}"()
  %second = call double @last_half(ptr %union)
  %square = fmul double %first, %second
  ret double %square
}

define double @last_half(ptr %union) {
  %word = load double, ptr %union
  %bits = bitcast double %word to i64
  %shifted = lshr i64 %bits, 32
  %half = trunc i64 %shifted to i32
  %narrow = bitcast i32 %half to float
  %wide = fpext float %narrow to double
  ret double %wide
}

; A mask takes whole bytes from a word that has a `float`, and pieces of one after it.
; request: masked_pieces forward (dup) -> dup
; call: [3] [1]
; returns: 6
define double @masked_pieces(ptr %x) {
  %place = alloca [16 x i8], align 8
  %copy = alloca i64
  %wide = load double, ptr %x
  %narrow = fptrunc double %wide to float
  %at1 = getelementptr i8, ptr %place, i64 1
  %at4 = getelementptr i8, ptr %place, i64 4
  store volatile float %narrow, ptr %place
  store volatile i32 1, ptr %at4
  call void @llvm.memcpy.p0.p0.i64(ptr %at4, ptr %at1, i64 3, i1 true)
  %word = load volatile i64, ptr %place
  %rest = and i64 %word, -4294967296
  store volatile i64 %rest, ptr %copy
  %half = trunc i64 %word to i32
  %number = bitcast i32 %half to float
  %again = fpext float %number to double
  %square = fmul double %again, %again
  ret double %square
}

; An address goes on in pieces. The mask that takes its second byte is not one that aligns it.
; request: second_byte forward (dup, const) -> dup
; call: [3] [5] 1
; returns: 5
define double @second_byte(ptr %x, i64 %kind) {
  %inside = getelementptr i8, ptr %x, i64 7
  %bits = ptrtoint ptr %inside to i64
  %upper = and i64 %bits, -256
  %is_pointer = icmp eq i64 %kind, 1
  %middle = select i1 %is_pointer, i64 %upper, i64 %kind
  %second = and i64 %middle, 65280
  %others = and i64 %bits, -65281
  %joined = or disjoint i64 %others, %second
  %again = inttoptr i64 %joined to ptr
  %start = getelementptr i8, ptr %again, i64 -7
  %result = load double, ptr %start
  ret double %result
}

; The low half of a `double` is cut in turn.
; request: cut_half forward (dup, const) -> dup
; call: [3] [1.0000001] 1
; returns: 1.0000001
define double @cut_half(ptr %x, i64 %kind) {
  %wide = load double, ptr %x
  %bits = bitcast double %wide to i64
  %is_float = icmp eq i64 %kind, 1
  %low = trunc i64 %bits to i32
  %shifted = lshr i64 %bits, 32
  %high = trunc i64 %shifted to i32
  %rest = lshr i32 %low, 8
  %three = trunc i32 %rest to i24
  %chosen = select i1 %is_float, i24 %three, i24 0
  %extended = zext i24 %chosen to i32
  %placed = shl i32 %extended, 8
  %first = and i32 %low, 255
  %half = or disjoint i32 %placed, %first
  %slot = alloca i64
  store volatile i32 %half, ptr %slot
  %second = getelementptr i8, ptr %slot, i64 4
  store volatile i32 %high, ptr %second
  %result = load volatile double, ptr %slot
  ret double %result
}
