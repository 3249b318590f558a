// A stub jumps through the first word of its `Slot`, whose address it leaves in r11. That register
// carries no argument in the System V ABI.
.macro stubs names:vararg
.irp name, \names
    .pushsection .text.\name,"ax",@progbits
    .globl \name
    .hidden \name
    .type \name,@function
\name:
    lea r11, [rip + .Lslot_\name]
    jmp qword ptr [r11]
    .popsection
    .pushsection .data.slot_\name,"aw",@progbits
    .p2align 3
.Lslot_\name:
    .quad enzyme_rules_first_llvm_call
    .asciz "\name"
    .popsection
.endr
.endm

// Binds the slot, keeping every argument register. Seven pushes realign the stack to 16 bytes.
.pushsection .text.enzyme_rules_first_llvm_call,"ax",@progbits
enzyme_rules_first_llvm_call:
.irp register, rax, rdi, rsi, rdx, rcx, r8, r9
    push \register
.endr
    sub rsp, 128
.irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movaps [rsp + 16 * \n], xmm\n
.endr
    mov rdi, r11
    call {bind}
    mov r11, rax
.irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movaps xmm\n, [rsp + 16 * \n]
.endr
    add rsp, 128
.irp register, r9, r8, rcx, rdx, rsi, rdi, rax
    pop \register
.endr
    jmp r11
.popsection
