// Records of floats and small integers, which the standard library moves as bytes; scratch memory; caught panics.
// flags: -Clto=off
// check: graph cloned fallible in_tree settings sorted registers in_bytes scratch caught shared by_bytes boxed_error named toggled
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::error::Error;
use std::hint::black_box;
use std::io::{Cursor, Read, Write};
use std::sync::{Arc, Mutex};

macro_rules! subject {
    ($name:ident, |$x:ident| $body:block) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name(x: *const f64, n: i32) -> f64 {
            let $x = unsafe { std::slice::from_raw_parts(x, n as usize) };
            $body
        }
    };
}

/// One index lies before the place of the `f64`, and one in it.
#[derive(Clone, Copy)]
enum Node {
    Input(f64),
    Product(u32, u32),
    Sine(u32),
}

subject!(graph, |x| {
    let mut nodes: Vec<Node> = x.iter().copied().map(Node::Input).collect();
    for input in 0..x.len() as u32 {
        nodes.extend([Node::Sine(input), Node::Product(nodes.len() as u32 - 1, input), Node::Product(input, input)]);
    }
    let mut values: Vec<f64> = Vec::new();
    for node in nodes {
        values.push(match node {
            Node::Input(value) => value,
            Node::Product(left, right) => values[left as usize] * values[right as usize],
            Node::Sine(angle) => values[angle as usize].sin(),
        });
    }
    values.iter().sum()
});

#[derive(Clone)]
enum Payment {
    Due { amount: f64, date: (u16, u8, u8) },
    Optional { amount: f64, is_taken: bool, date: (u16, u8, u8) },
    Several(Vec<f64>),
}

subject!(cloned, |x| {
    let date = (2031, 7, 30);
    let mut payments = vec![Payment::Due { amount: x[0], date }, Payment::Several(x.to_vec())];
    payments.push(Payment::Optional { amount: x[3], is_taken: true, date });
    payments.extend(payments.clone());
    let worth = |payment: &Payment| match payment {
        Payment::Due { amount, date } => amount * f64::from(date.1),
        Payment::Optional { amount, is_taken, date } => amount * f64::from(date.2 * u8::from(*is_taken)),
        Payment::Several(amounts) => amounts[1] * amounts[2],
    };
    payments.iter().map(worth).fold(0.0, |sum: f64, worth| sum.sin() + worth)
});

#[derive(Clone)]
enum Shape {
    Block(f64, f64, f64),
    Ball(f64),
    Nothing,
}

/// The error lies over the first two bytes of an `f64`, so LLVM moves that in two pieces.
#[inline(never)]
fn checked(shape: &Shape) -> Result<Shape, u16> {
    if matches!(shape, Shape::Nothing) { Err(404) } else { Ok(shape.clone()) }
}

fn volume(shape: &Shape) -> f64 {
    match shape {
        Shape::Block(width, height, depth) => width * height * depth,
        Shape::Ball(radius) => radius.powi(3),
        Shape::Nothing => 0.0,
    }
}

subject!(fallible, |x| {
    let shapes = black_box(vec![Shape::Block(x[0].sin(), x[1], x[2]), Shape::Nothing, Shape::Ball(x[3].cos())]);
    let numbered = |shape| -> Result<(Shape, usize), u32> { Ok((checked(shape)?, x.len())) };
    let copies: Vec<_> = shapes.iter().map(numbered).collect();
    copies.iter().flatten().map(|(shape, _)| volume(shape).sin()).sum::<f64>() * shapes.iter().map(volume).sum::<f64>()
});

// When a node splits, the rest of a record is copied from after its first four bytes.
subject!(in_tree, |x| {
    let mut map = BTreeMap::new();
    (0..30u32).for_each(|key| _ = map.insert(key * 7 % 31, (Some(1i32), key, x[key as usize % x.len()])));
    (0..9).for_each(|key| _ = map.remove(&(key * 3)));
    map.into_values().fold(0.0, |sum, (.., value)| 0.9 * sum + value.sin())
});

#[derive(Clone)]
enum Setting {
    Switch(bool),
    Number(f64),
    Text(String),
}

subject!(settings, |x| {
    let all = [Setting::Switch(true), Setting::Number(x[0] * x[3]), Setting::Text("on".into())];
    let mut map = BTreeMap::new();
    (0u32..).zip(all).for_each(|(key, setting)| _ = map.insert(key, setting));
    let worth = |key| match map[&key].clone() {
        Setting::Switch(is_on) => u8::from(is_on).into(),
        Setting::Number(number) => number.sin(),
        Setting::Text(text) => text.len() as f64,
    };
    (0..3).map(worth).product()
});

subject!(sorted, |x| {
    let mut entries: Vec<(u32, u32, f64)> = x.iter().zip(0..).map(|(&value, at)| (at * 5 % 7, at, value)).collect();
    entries.sort_unstable_by_key(|entry| entry.0);
    let map: BTreeMap<i64, f64> = entries.windows(2).map(|two| (-i64::from(two[0].1), two[0].2 * two[1].2)).collect();
    map.iter().map(|(&key, value)| value.sin() * key as f64).sum()
});

#[derive(Clone, Copy)]
enum Value {
    Flag(bool),
    Count(i32),
    Real(f64),
}

#[inline(never)]
fn shuffle((stack, registers): &mut (Vec<Value>, [Value; 4]), from: usize) -> Result<Value, &'static str> {
    stack.push(registers[from]);
    registers[(from + 2) % 4] = stack.pop().ok_or("the stack is empty")?;
    Ok(registers[3])
}

subject!(registers, |x| {
    let mut machine = (Vec::new(), [Value::Count(3), Value::Real(x[0] * x[1]), Value::Flag(true), Value::Real(x[2])]);
    let worth = |from| match shuffle(&mut machine, from) {
        Ok(Value::Real(value)) => value.exp(),
        Ok(Value::Count(count)) => count.into(),
        Ok(Value::Flag(flag)) => u8::from(flag).into(),
        Err(_) => 0.0,
    };
    (0..4).map(worth).sum()
});

subject!(in_bytes, |x| {
    let mut file = Cursor::new(b"head".to_vec());
    file.set_position(4);
    x.iter().for_each(|value| file.write_all(&value.cos().to_le_bytes()).unwrap());
    file.set_position(4);
    let (mut bytes, mut product) = ([0; 8], 1.0);
    while file.read_exact(&mut bytes).is_ok() {
        product *= f64::from_le_bytes(bytes);
    }
    product
});

thread_local!(static SCRATCH: RefCell<Vec<f64>> = RefCell::default());

subject!(scratch, |x| {
    SCRATCH.with_borrow_mut(|squares| {
        squares.clear();
        squares.extend(x.iter().map(|value| value * value));
        squares[1] * squares[4]
    })
});

subject!(caught, |x| {
    let root = |value: f64| if value > 0.0 { value.sqrt() } else { panic!("{value} has no root") };
    x.iter().map(|&value| std::panic::catch_unwind(|| root(value)).unwrap_or(value * value)).product()
});

subject!(shared, |x| {
    let (values, total): (Arc<[f64]>, _) = (x.into(), Arc::new(Mutex::new(1.0)));
    for (values, total) in vec![(values, total.clone()); 3] {
        *total.lock().unwrap() *= values[1] + values[2];
    }
    *total.lock().unwrap()
});

subject!(by_bytes, |x| {
    let message: Vec<u8> = x.iter().flat_map(|value| value.sin().to_le_bytes()).collect();
    message.chunks_exact(8).map(|bytes| f64::from_le_bytes(bytes.try_into().unwrap())).product()
});

/// The error's table of methods lies over the `f64`, and is read as one.
#[inline(never)]
fn logarithm(value: f64) -> Result<f64, Box<dyn Error>> {
    if value > 0.0 { Ok(value.ln()) } else { Err(String::from("it is negative").into()) }
}

subject!(boxed_error, |x| { x.iter().map(|&value| logarithm(value).unwrap_or(value)).product() });

enum Term {
    Number(f64),
    Name(String),
    Product(Box<Term>, Box<Term>),
}

fn evaluate(term: &Term, values: &HashMap<String, f64>) -> Result<f64, String> {
    Ok(match term {
        Term::Number(number) => *number,
        Term::Name(name) => *values.get(name).ok_or_else(|| format!("{name} is unknown"))?,
        Term::Product(left, right) => evaluate(left, values)? * evaluate(right, values)?,
    })
}

subject!(named, |x| {
    let values = x.iter().enumerate().map(|(index, &value)| (format!("x{index}"), value)).collect();
    evaluate(&Term::Product(Box::new(Term::Name("x1".into())), Box::new(Term::Number(x[0]))), &values).unwrap()
});

subject!(toggled, |x| {
    let (all, mut cells) = (x.iter().map(|&depth| (depth, depth > 0.5)).collect::<Vec<_>>(), HashMap::new());
    for (index, &(depth, is_wet)) in all.iter().enumerate() {
        let cell = cells.entry(index % 2).or_insert((depth, is_wet));
        *cell = (cell.0 * depth, cell.1 ^ is_wet);
    }
    cells.values().map(|&(depth, is_wet)| if is_wet { 2.0 * depth } else { depth }).sum()
});
