; Pointers that name their address space, as front ends other than clang make them.
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [64 x float] undef, align 4
@table = internal addrspace(1) constant [2 x float] [float 1.0, float 2.0], align 4

define void @f(ptr addrspace(1) %x, ptr addrspace(1) %y, i1 %is_constant, i64 %bytes) convergent {
  call void @llvm.memmove.p3.p1.i64(ptr addrspace(3) @tile, ptr addrspace(1) %x, i64 %bytes, i1 false)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %own = getelementptr float, ptr addrspace(3) @tile, i32 %i
  %a = load float, ptr addrspace(3) %own
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  %either = select i1 %is_constant, ptr addrspace(1) @table, ptr addrspace(1) %x
  %at = getelementptr float, ptr addrspace(1) %either, i32 %i
  %b = load float, ptr addrspace(1) %at
  %product = fmul float %a, %b
  %out = getelementptr float, ptr addrspace(1) %y, i32 %i
  store float %product, ptr addrspace(1) %out
  ret void
}

define ptx_kernel void @both(ptr addrspace(1) %x, ptr addrspace(1) %dx, ptr addrspace(1) %y, ptr addrspace(1) %dy, i1 %c, i64 %n) convergent {
  call void (...) @__enzyme_autodiff(ptr @f, ptr addrspace(1) %x, ptr addrspace(1) %dx, ptr addrspace(1) %y, ptr addrspace(1) %dy, i1 %c, i64 %n)
  call void (...) @__enzyme_fwddiff(ptr @f, ptr addrspace(1) %x, ptr addrspace(1) %dx, ptr addrspace(1) %y, ptr addrspace(1) %dy, i1 %c, i64 %n)
  ret void
}

declare void @__enzyme_autodiff(...)
declare void @__enzyme_fwddiff(...)
