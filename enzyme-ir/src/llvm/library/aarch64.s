// A stub jumps through the first word of its `Slot`, whose address it leaves in x16. The procedure
// call standard reserves x16 and x17 for code between a call and its target.
.macro stubs names:vararg
.irp name, \names
    .pushsection .text.\name,"ax",%progbits
    .p2align 2
    .globl \name
    .hidden \name
    .type \name,%function
\name:
    adrp x16, .Lslot_\name
    add x16, x16, :lo12:.Lslot_\name
    ldar x17, [x16]
    br x17
    .popsection
    .pushsection .data.slot_\name,"aw",%progbits
    .p2align 3
.Lslot_\name:
    .quad enzyme_rules_first_llvm_call
    .asciz "\name"
    .popsection
.endr
.endm

// Binds the slot, keeping every argument register and x8, the address for a large result.
.pushsection .text.enzyme_rules_first_llvm_call,"ax",%progbits
.p2align 2
enzyme_rules_first_llvm_call:
    hint #34 // `bti c`: a landing pad where branch targets are enforced, and a no-op elsewhere
    stp x29, x30, [sp, #-224]!
    mov x29, sp
    stp x0, x1, [sp, #16]
    stp x2, x3, [sp, #32]
    stp x4, x5, [sp, #48]
    stp x6, x7, [sp, #64]
    str x8, [sp, #80]
    stp q0, q1, [sp, #96]
    stp q2, q3, [sp, #128]
    stp q4, q5, [sp, #160]
    stp q6, q7, [sp, #192]
    mov x0, x16
    bl {bind}
    mov x17, x0
    ldp q6, q7, [sp, #192]
    ldp q4, q5, [sp, #160]
    ldp q2, q3, [sp, #128]
    ldp q0, q1, [sp, #96]
    ldr x8, [sp, #80]
    ldp x6, x7, [sp, #64]
    ldp x4, x5, [sp, #48]
    ldp x2, x3, [sp, #32]
    ldp x0, x1, [sp, #16]
    ldp x29, x30, [sp], #224
    br x17
.popsection
