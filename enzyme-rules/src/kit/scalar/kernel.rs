//! The IR of a function that calls the rule's symbol once.
//!
//! It takes a buffer of doubles for each argument and one for all outputs, so that one signature serves every rule
//! and each argument can be active alone.

use std::fmt::Write;

use enzyme_ir::scalar::{Kind, Member, Passing};

use super::super::Failure;
use super::abi::{Field, Layout, struct_of};
use super::form::Form;
use super::{Argument, Subject};

/// A value with its type.
#[derive(Clone)]
struct Typed {
    ty: String,
    name: String,
}

impl std::fmt::Display for Typed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.ty, self.name)
    }
}

struct Writer<'a> {
    form: &'a Form,
    body: String,
    values: usize,
    outputs: usize,
}

/// Defines `@kit.kernel`.
pub(super) fn kernel(subject: &Subject, form: &Form) -> Result<String, Failure> {
    let mut writer = Writer { form, body: String::new(), values: 0, outputs: 0 };
    let declaration =
        if form.symbol.starts_with("llvm.") { writer.operation(subject) } else { writer.call(subject)? };
    let parameters: String = (0..subject.arguments.len()).map(|index| format!("ptr %in{index}, ")).collect();
    Ok(format!(
        "@kit.text = private constant [1 x i8] zeroinitializer\n{declaration}\n\
         define internal void @kit.kernel({parameters}ptr %out) {{\n{}  ret void\n}}\n",
        writer.body
    ))
}

fn quoted(symbol: &str) -> String {
    format!("@\"{}\"", symbol.bytes().map(|byte| format!("\\{byte:02X}")).collect::<String>())
}

fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl Writer<'_> {
    fn line(&mut self, instruction: &str) {
        let _ = writeln!(self.body, "  {instruction}");
    }

    fn value(&mut self, ty: &str, instruction: &str) -> Typed {
        self.values += 1;
        let name = format!("%v{}", self.values);
        self.line(&format!("{name} = {instruction}"));
        Typed { ty: ty.to_owned(), name }
    }

    fn load(&mut self, ty: &str, base: &str, offset: u64) -> Typed {
        let address = self.value("ptr", &format!("getelementptr inbounds i8, ptr {base}, i64 {offset}"));
        self.value(ty, &format!("load {ty}, {address}, align 1"))
    }

    fn store(&mut self, value: &Typed, base: &str, offset: u64) {
        let address = self.value("ptr", &format!("getelementptr inbounds i8, ptr {base}, i64 {offset}"));
        self.line(&format!("store {value}, {address}, align 1"));
    }

    /// The type of each part of a member, that of as many doubles, and the casts from and to those.
    fn types(&self, member: Member) -> ([String; 2], [&'static str; 2]) {
        let (scalar, lanes) = (Field::of(member, self.form.precision).ty, self.form.lanes_of(member));
        let casts = match scalar.as_str() {
            _ if member.kind == Kind::Int => ["fptosi", "sitofp"],
            "double" => ["bitcast"; 2],
            "x86_fp80" | "fp128" => ["fpext", "fptrunc"],
            _ => ["fptrunc", "fpext"],
        };
        ([&scalar, "double"].map(|ty| if lanes > 1 { format!("<{lanes} x {ty}>") } else { ty.to_owned() }), casts)
    }

    fn read(&mut self, index: usize, argument: &Argument) -> Vec<Typed> {
        let mut offset = 0;
        let mut parts = Vec::new();
        for &member in argument.members.iter().flat_map(|member| std::iter::repeat_n(member, member.parts())) {
            let ([ty, doubles], [cast, _]) = self.types(member);
            let stored = self.load(&doubles, &format!("%in{index}"), offset);
            parts.push(self.value(&ty, &format!("{cast} {stored} to {ty}")));
            offset += 8 * self.form.lanes_of(member) as u64;
        }
        parts
    }

    fn write(&mut self, member: Member, part: &Typed) {
        let ([_, doubles], [_, cast]) = self.types(member);
        let widened = self.value(&doubles, &format!("{cast} {part} to {doubles}"));
        self.store(&widened, "%out", 8 * self.outputs as u64);
        self.outputs += self.form.lanes_of(member);
    }

    fn write_from(&mut self, members: &[Member], slot: &Typed) {
        let parts = members.iter().flat_map(|&member| std::iter::repeat_n(member, member.parts()));
        for (member, field) in parts.zip(Layout::new(members, self.form.precision).fields) {
            let part = self.load(&field.ty, &slot.name, field.offset);
            self.write(member, &part);
        }
    }

    fn members_of(&mut self, whole: Typed, types: &[String]) -> Vec<Typed> {
        if types.len() == 1 {
            return vec![whole];
        }
        let extract = |at| {
            if whole.ty.starts_with('<') {
                format!("extractelement {whole}, i32 {at}")
            } else {
                format!("extractvalue {whole}, {at}")
            }
        };
        types.iter().enumerate().map(|(at, ty)| self.value(ty, &extract(at))).collect()
    }

    /// An intrinsic takes an array as a vector.
    fn pack(&mut self, mut members: Vec<Typed>) -> Typed {
        if members.len() == 1 {
            return members.remove(0);
        }
        let ty = format!("<{} x {}>", members.len(), members[0].ty);
        let empty = Typed { ty: ty.clone(), name: "poison".to_owned() };
        members
            .iter()
            .enumerate()
            .fold(empty, |vector, (at, member)| self.value(&ty, &format!("insertelement {vector}, {member}, i32 {at}")))
    }

    /// An instruction or an intrinsic. LLVM's parser declares intrinsics by itself.
    fn operation(&mut self, subject: &Subject) -> String {
        let (mut operands, mut results) = (Vec::new(), subject.result.clone());
        for (index, argument) in subject.arguments.iter().enumerate() {
            match argument.passing {
                Passing::Write => results.extend(&argument.members),
                _ => {
                    let members = self.read(index, argument);
                    operands.push(self.pack(members));
                }
            }
        }
        let types: Vec<_> = results.iter().map(|&member| self.types(member).0[0].clone()).collect();
        let is_packed = types.len() > 1 && subject.arguments.iter().any(|argument| argument.members.len() > 1);
        let ty = if is_packed { format!("<{} x {}>", types.len(), types[0]) } else { returned_type(&types) };
        let instruction = match self.form.symbol.strip_prefix("llvm.instruction.") {
            Some("fpext" | "fptrunc") => format!("bitcast {} to {ty}", list(&operands)),
            Some(opcode) => format!("{opcode} {ty} {}", list(operands.iter().map(|operand| &operand.name))),
            None => format!("call {ty} {}({})", quoted(&self.form.symbol), list(&operands)),
        };
        let whole = self.value(&ty, &instruction);
        for (member, part) in results.into_iter().zip(self.members_of(whole, &types)) {
            self.write(member, &part);
        }
        String::new()
    }

    /// A C function, and its declaration. Structs go through memory to be split up, as they do in clang.
    fn call(&mut self, subject: &Subject) -> Result<String, Failure> {
        let result = Layout::new(&subject.result, self.form.precision);
        let result_slot = self.value("ptr", &format!("alloca {}, align 16", result.ty()));
        let registers = if subject.result.is_empty() { Some(Vec::new()) } else { result.registers(true)? };
        let mut operands = Vec::new();
        if registers.is_none() {
            operands.push(Typed { ty: format!("ptr sret({})", result.ty()), ..result_slot.clone() });
        }
        let mut written = vec![(&subject.result, result_slot.clone())];
        for (index, argument) in subject.arguments.iter().enumerate() {
            if argument.members[0].kind == Kind::Text {
                operands.push(Typed { ty: "ptr".to_owned(), name: "@kit.text".to_owned() });
                continue;
            }
            let layout = Layout::new(&argument.members, self.form.precision);
            let slot = self.value("ptr", &format!("alloca {}, align 16", layout.ty()));
            for (part, field) in self.read(index, argument).iter().zip(&layout.fields) {
                self.store(part, &slot.name, field.offset);
            }
            match argument.passing {
                Passing::Value => match layout.registers(false)? {
                    Some(pieces) => operands.extend(pieces.iter().map(|it| self.load(&it.ty, &slot.name, it.offset))),
                    None => operands.push(Typed { ty: format!("ptr byval({})", layout.ty()), ..slot }),
                },
                Passing::Read => operands.push(slot),
                Passing::Write | Passing::Update => {
                    operands.push(slot.clone());
                    written.push((&argument.members, slot));
                }
            }
        }
        let registers = registers.unwrap_or_default();
        let types: Vec<_> = registers.iter().map(|register| register.ty.clone()).collect();
        let (ty, symbol) = (returned_type(&types), quoted(&self.form.symbol));
        let call = format!("call {ty} {symbol}({}) nobuiltin", list(&operands));
        if registers.is_empty() {
            self.line(&call);
        } else {
            let whole = self.value(&ty, &call);
            for (piece, register) in self.members_of(whole, &types).iter().zip(&registers) {
                self.store(piece, &result_slot.name, register.offset);
            }
        }
        written.iter().for_each(|(members, slot)| self.write_from(members, slot));
        Ok(format!("declare {ty} {symbol}({}) nounwind", list(operands.iter().map(|operand| &operand.ty))))
    }
}

fn returned_type(types: &[String]) -> String {
    match types {
        [] => "void".to_owned(),
        [only] => only.clone(),
        several => struct_of(several.iter().map(String::as_str)),
    }
}
