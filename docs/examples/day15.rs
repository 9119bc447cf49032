// A Day 15 plug-in in Rust. The first five structs mirror those of layoutbench.h.
//
//     rustc --edition 2021 -O --crate-type cdylib day15.rs -o rust.so
//     layoutbench check --plugin rust.so --backend rust

use std::ffi::c_char;
use std::{mem::size_of, ptr::null, slice};

#[repr(C)] struct Input { puzzle: u32, count: usize, numbers: *const u32 } // its first fields
#[repr(C)] struct Options { size: usize, last: u64 }
#[repr(C)] struct Answer { at: u64, value: u64 }
#[repr(C)] struct Allocator {
    allocate: unsafe extern "C" fn(*mut Allocator, usize) -> *mut u8,
    release: unsafe extern "C" fn(*mut Allocator, *mut u8, usize),
}
#[repr(C)] pub struct Backend {
    size: usize, name: *const c_char, summary: *const c_char, puzzle: u32, needs: u32,
    estimate: extern "C" fn(&Input, &Options) -> u64,
    create: unsafe extern "C" fn(&Input, &Options, *mut Allocator, *mut *mut Game) -> u32,
    advance: unsafe extern "C" fn(&mut Game, u64, *mut u32) -> u32,
    result: extern "C" fn(&Game) -> Answer,
    list_tiles: *const (),
    destroy: unsafe extern "C" fn(*mut Game),
    threads_used: *const (), not_built: *const c_char,
}
unsafe impl Sync for Backend {}

struct Game { // one block holds this, then the table
    memory: *mut Allocator, bytes: usize,
    start: &'static [u32], turn_of: &'static mut [u32], turn: u32, number: u32,
}

extern "C" fn estimate(_: &Input, options: &Options) -> u64 {
    size_of::<Game>() as u64 + 4 * options.last
}

unsafe extern "C" fn create(input: &Input, options: &Options, memory: *mut Allocator,
                            state: *mut *mut Game) -> u32 {
    let bytes = estimate(input, options) as usize;
    let game = ((*memory).allocate)(memory, bytes).cast::<Game>();
    if game.is_null() { return 4; } // LB_NO_MEMORY
    let start = slice::from_raw_parts(input.numbers, input.count);
    let turn_of = slice::from_raw_parts_mut(game.add(1).cast(), options.last as usize);
    game.write(Game { memory, bytes, start, turn_of, turn: 0, number: 0 });
    *state = game;
    0
}

unsafe extern "C" fn advance(game: &mut Game, steps: u64, spoken: *mut u32) -> u32 {
    for step in 0..steps as usize {
        let (turn, number) = (game.turn, game.number);
        let earlier = game.turn_of.get_mut(number as usize).map(|t| std::mem::replace(t, turn));
        game.number = match (game.start.get(turn as usize), earlier) {
            (Some(&given), _) => given,
            (None, Some(0)) => 0,
            (None, Some(earlier)) => turn - earlier,
            // The last starting number is too large for the table.
            (None, None) => game.start.iter().rev().skip(1).position(|&n| n == number)
                .map_or(0, |gap| gap as u32 + 1),
        };
        game.turn += 1;
        if !spoken.is_null() { *spoken.add(step) = game.number; }
    }
    0
}

extern "C" fn result(game: &Game) -> Answer {
    Answer { at: game.turn.into(), value: game.number.into() }
}

unsafe extern "C" fn destroy(game: *mut Game) {
    ((*(*game).memory).release)((*game).memory, game.cast(), (*game).bytes);
}

#[export_name = "lb_plugin"]
pub static PLUGIN: Backend = Backend {
    size: size_of::<Backend>(), puzzle: 15, needs: 0,
    name: b"rust\0".as_ptr().cast(), summary: b"a flat table, in Rust\0".as_ptr().cast(),
    estimate, create, advance, result, destroy,
    list_tiles: null(), threads_used: null(), not_built: null(),
};
