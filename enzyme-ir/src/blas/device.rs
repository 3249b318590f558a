//! The CUDA run time, as far as derivatives of cuBLAS calls need it. All work is queued on the
//! handle's stream, so it keeps its order with the caller's.

use super::Field;
use super::code::{Bit, Code, Int, NO};
use super::number::Number;
use super::view::Run;
use crate::rule::{Purity, Type, Value};

const POINTER_MODE_HOST: i64 = 0;
const HOST_TO_DEVICE: i64 = 1;
const DEVICE_TO_HOST: i64 = 2;

/// Calls a function that returns a status, and stops the program unless that is zero.
pub(super) fn checked(c: &Code, symbol: &str, operands: &[Value]) {
    let status = c.int(c.emit(|e| e.call(symbol, &Type::Int(32), operands, Purity::Effectful)));
    c.fail_if(c.not(c.equal(status, 0)), &format!("{symbol} failed in a derivative"));
}

/// Calls `symbol` with the address of a variable of type `ty`, and gives what it has put there.
fn query(c: &Code, ty: &Type, symbol: &str, operands: impl FnOnce(Value) -> [Value; 2]) -> Value {
    let zero = c.emit(|e| e.zero(ty));
    let answer = c.emit(|e| e.variable(zero));
    checked(c, symbol, &operands(c.emit(|e| e.address(&answer))));
    c.emit(|e| e.get(&answer))
}

pub(super) fn allocate(c: &Code, bytes: Value) -> Value {
    let bytes = c.index(c.max(c.int(bytes), 1));
    query(c, &Type::Pointer, "cudaMalloc", |answer| [answer, bytes])
}

pub(super) fn free(c: &Code, address: Value) {
    checked(c, "cudaFree", &[address]);
}

/// A tape may be used more than once, so what it holds on the device is freed only with it.
pub(super) fn reserve(c: &Code, wanted: Bit, bytes: Int) -> Value {
    let address = c.acquire(wanted, bytes);
    c.emit(|e| e.free_with_tape("cudaFree", address));
    address
}

fn stream(c: &Code) -> Value {
    match c.library.handle {
        Some(handle) => query(c, &Type::Pointer, "cublasGetStream_v2", |answer| [handle, answer]),
        None => c.emit(|e| e.zero(&Type::Pointer)),
    }
}

fn pointer_mode(c: &Code, handle: Value) -> Value {
    query(c, &Type::Int(32), "cublasGetPointerMode_v2", |answer| [handle, answer])
}

/// Whether the scalars and results of a call lie on the device.
pub(super) fn scalars_on_device(c: &Code) -> Bit {
    c.library.handle.map_or(NO, |handle| c.not(c.equal(c.int(pointer_mode(c, handle)), POINTER_MODE_HOST)))
}

/// Runs `body` with the handle expecting scalars on the host, where derivatives compute them.
pub(super) fn with_host_scalars(c: &Code, body: impl FnOnce(&Code)) {
    let Some(handle) = c.library.handle else { return c.scoped(body) };
    let set = |mode| checked(c, "cublasSetPointerMode_v2", &[handle, mode]);
    let before = pointer_mode(c, handle);
    set(c.narrow(POINTER_MODE_HOST, 32));
    c.scoped(body);
    set(before);
}

fn transfer(c: &Code, to: Value, from: Value, bytes: Int, direction: i64) {
    let stream = stream(c);
    checked(c, "cudaMemcpyAsync", &[to, from, c.index(bytes), c.narrow(direction, 32), stream]);
    checked(c, "cudaStreamSynchronize", &[stream]);
}

pub(super) fn download(c: &Code, host: Value, device: Value, bytes: Int) {
    transfer(c, host, device, bytes, DEVICE_TO_HOST);
}

pub(super) fn upload(c: &Code, device: Value, host: Value, bytes: Int) {
    transfer(c, device, host, bytes, HOST_TO_DEVICE);
}

/// The address of room for one number on the host.
pub(super) fn host_scalar(c: &Code, field: Field) -> Value {
    c.emit(|e| {
        let zero = e.zero(&Type::Vector(Box::new(field.part()), 2));
        let variable = e.variable(zero);
        e.address(&variable)
    })
}

/// Reads a scalar from the host or from the device.
pub(super) fn read_scalar(c: &Code, on_device: Bit, field: Field, address: Value) -> Number {
    if on_device == NO {
        return c.load(field, address);
    }
    let copy = host_scalar(c, field);
    c.when(on_device, |c| download(c, copy, address, field.bytes().into()));
    c.load(field, c.pick_value(on_device, copy, address))
}

pub(super) fn write_scalar(c: &Code, on_device: Bit, field: Field, number: Number, address: Value) {
    c.branch(on_device, |c, on_device| {
        let host = if on_device { host_scalar(c, field) } else { address };
        c.store(field, number, host);
        if on_device {
            upload(c, address, host, field.bytes().into());
        }
    });
}

/// Sets entries with a positive step to zero, whatever they held.
pub(super) fn clear(c: &Code, run: Run) {
    c.when(c.less(0, run.length), |c| {
        let (size, zero, stream) = (run.field.bytes(), c.narrow(0, 32), stream(c));
        c.branch(c.equal(run.step, 1), |c, adjacent| {
            if adjacent {
                checked(c, "cudaMemsetAsync", &[run.first, zero, c.index(c.mul(run.length, size)), stream]);
            } else {
                let (pitch, width, height) = (c.index(c.mul(run.step, size)), c.index(size), c.index(run.length));
                checked(c, "cudaMemset2DAsync", &[run.first, pitch, zero, width, height, stream]);
            }
        });
    });
}
