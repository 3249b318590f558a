// The shadows of the caller's structs keep their lengths and tags, without which their tangents cannot be read.
unsafe extern "C" {
    fn __enzyme_fwddiff(function: *const (), ...);
}

struct Filter {
    taps: [f64; 3],
    last: Option<f64>,
    squares: Vec<f64>,
}

#[inline(never)]
fn step(filter: &mut Filter) {
    filter.taps.iter_mut().for_each(|tap| *tap *= 3.0);
    filter.last = Some(filter.taps[1]);
    filter.squares = filter.taps.iter().map(|tap| tap * tap).collect();
}

#[derive(Clone)]
struct Summary {
    count: u64,
    mean: f64,
    spread: f64,
    range: Option<(f64, f64)>,
}

// The vectoriser stores counts and tags as lanes of floats.
#[inline(never)]
fn add(summaries: &mut Vec<Summary>, samples: &Vec<f64>) {
    for (summary, &sample) in summaries.iter_mut().zip(samples) {
        summary.count += 1;
        let gap = sample - summary.mean;
        summary.mean += gap / summary.count as f64;
        summary.spread += gap * (sample - summary.mean);
        summary.range = Some(summary.range.map_or((sample, sample), |(low, high)| (low.min(sample), high.max(sample))));
    }
}

// Both methods have one signature in the IR.
trait Layer {
    fn apply(&mut self, input: Vec<f64>) -> Vec<f64>;
    fn visit(&mut self, visitor: &mut dyn FnMut(&mut f64));
}

struct Cached(Option<Vec<f64>>);

impl Layer for Cached {
    fn apply(&mut self, input: Vec<f64>) -> Vec<f64> {
        self.0.insert(input).clone()
    }

    fn visit(&mut self, visitor: &mut dyn FnMut(&mut f64)) {
        self.0.iter_mut().flatten().for_each(visitor)
    }
}

struct Total(f64);

impl Layer for Total {
    fn apply(&mut self, input: Vec<f64>) -> Vec<f64> {
        self.0 += input[0];
        input
    }

    fn visit(&mut self, visitor: &mut dyn FnMut(&mut f64)) {
        visitor(&mut self.0)
    }
}

#[inline(never)]
fn feed(layers: &mut Vec<Box<dyn Layer>>, input: &Vec<f64>) {
    layers.iter_mut().fold(input.clone(), |values, layer| layer.apply(values));
}

// Optimised, it makes all words look like one union.
#[inline(never)]
fn spliced(pair: &mut (Vec<f64>, f64)) {
    let factor = pair.1;
    pair.0.splice(1..1, [factor, factor * factor]);
}

#[unsafe(no_mangle)]
extern "C" fn main() -> i32 {
    let [mut filter, mut tangent] = [2.0, 1.0].map(|tap| Filter { taps: [tap; 3], last: None, squares: Vec::new() });
    unsafe { __enzyme_fwddiff(step as *const (), &raw mut filter, &raw mut tangent) };
    assert_eq!((tangent.last, tangent.squares), (Some(3.0), vec![36.0; 3]));

    let mut summaries = vec![Summary { count: 1, mean: 1.0, spread: 0.0, range: Some((1.0, 1.0)) }; 9];
    let (mut tangents, samples, direction) = (summaries.clone(), vec![2.0; 9], vec![5.0; 9]);
    unsafe {
        __enzyme_fwddiff(add as *const (), &raw mut summaries, &raw mut tangents, &raw const samples, &raw const direction)
    };
    assert!(tangents.iter().all(|it| (it.count, it.mean, it.range) == (2, 3.0, Some((1.0, 5.0)))));

    let [mut layers, mut tangents] = [(); 2].map(|_| vec![Box::new(Total(0.0)) as Box<dyn Layer>, Box::new(Cached(None))]);
    unsafe {
        __enzyme_fwddiff(feed as *const (), &raw mut layers, &raw mut tangents, &raw const samples, &raw const direction)
    };
    let mut found = Vec::new();
    tangents.iter_mut().for_each(|layer| layer.visit(&mut |number| found.push(*number)));
    assert_eq!(found, [5.0; 10]);

    let [mut pair, mut tangent] = [2.0, 1.0f64].map(|value| (vec![value; 2], value));
    unsafe { __enzyme_fwddiff(spliced as *const (), &raw mut pair, &raw mut tangent) };
    assert_eq!(tangent.0, [1.0, 1.0, 4.0, 1.0]);
    0
}
