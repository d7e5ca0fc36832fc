//! The CPU cost of a frame, beside the peers. A wrong picture or a missed target exits with 1.
//!
//! The pictures are compared on Mesa's software driver, and the times are taken on its no-op driver.
//! Each needs a process of its own. An argument keeps only the works whose names contain it.

mod context;
mod ours;
mod raw;
mod with_glium;
mod with_three_d;
mod world;

mod shaders {
    defshader::include_shaders!();
}

use std::env;
use std::process::{Command, ExitCode};
use std::rc::Rc;

use context::Context;
use world::{Chore, Kind, World};

/// Draws the frame with this number and, if asked, gives its pixels.
type Side = Box<dyn FnMut(u32, bool) -> Vec<[u8; 4]>>;
type Maker = Box<dyn Fn(&Context) -> Side>;

/// Our side, and each peer with the most that our time may be as a multiple of its.
struct Work {
    name: String,
    ours: Maker,
    peers: Vec<(&'static str, Maker, Option<f64>)>,
    draws: bool,
}

fn works() -> Vec<Work> {
    let peer = |make: fn(&Context, Rc<World>) -> Side, world: &Rc<World>| -> Maker {
        let world = world.clone();
        Box::new(move |context| make(context, world.clone()))
    };
    let render_loop =
        |world| peer(|context, world| ours::render_loop(context, world, false).unwrap(), &world);
    let mut works = Vec::new();
    let mut add = |name: String, ours, peers, draws| works.push(Work { name, ours, peers, draws });
    for count in [1_000, 10_000, 50_000] {
        let [moving, resting] =
            [Kind::Moving, Kind::Resting].map(|kind| Rc::new(World::new(kind, count)));
        let peers = vec![
            ("hand-batched glow", peer(raw::batched, &moving), Some(1.25)),
            ("glium draws", peer(with_glium::draws, &moving), None),
            ("three-d instanced", peer(with_three_d::instanced, &moving), None),
        ];
        add(format!("loop, all moving, {count} cubes"), render_loop(moving.clone()), peers, true);
        let peers = vec![("hand-batched glow", peer(raw::batched, &resting), Some(0.5))];
        add(format!("loop, camera moving, {count} cubes"), render_loop(resting), peers, true);
        let peers = vec![
            ("glow draws", peer(raw::draws, &moving), Some(1.1)),
            ("glium draws", peer(with_glium::draws, &moving), Some(0.5)),
        ];
        let ours = peer(|context, world| ours::draws(context, world).unwrap(), &moving);
        add(format!("plain draws, {count} cubes"), ours, peers, true);
    }
    let peers = vec![("glow", Box::new(raw::sprites) as Maker, Some(1.2))];
    add(
        "sprites, 200 batches".into(),
        Box::new(|context| ours::sprites(context).unwrap()),
        peers,
        true,
    );

    for (name, kind) in
        [("all transparent", Kind::Transparent), ("every mesh different", Kind::Unique)]
    {
        let world = Rc::new(World::new(kind, 10_000));
        let peers = vec![("hand-batched glow", peer(raw::batched, &world), None)];
        add(format!("loop, {name}, 10000 cubes"), render_loop(world), peers, true);
    }
    let world = Rc::new(World::new(Kind::Moving, 10_000));
    let ours = peer(|context, world| ours::render_loop(context, world, true).unwrap(), &world);
    let peers = vec![("hand-batched glow", peer(raw::batched, &world), None)];
    add("loop, 1000 of 10000 replaced".into(), ours, peers, true);
    for (name, chore) in [
        ("1000 block updates", Chore::Blocks),
        ("1000 mesh updates", Chore::Meshes),
        ("1000 texture updates", Chore::Textures),
        ("start-up, 200 programs", Chore::Programs),
    ] {
        let peers =
            vec![("glow", Box::new(move |context: &_| raw::chore(context, chore)) as Maker, None)];
        add(
            name.into(),
            Box::new(move |context| ours::chore(context, chore).unwrap()),
            peers,
            false,
        );
    }
    works
}

/// A side, its context, and the number of its next frame.
struct Runner(Side, Context, u32);

impl Runner {
    fn new(make: &Maker) -> Self {
        let context = Context::new();
        Self(make(&context), context, 0)
    }

    fn frame(&mut self, read: bool) -> Vec<[u8; 4]> {
        self.2 += 1;
        self.0(self.2, read)
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.1.make_current();
    }
}

/// Whether every peer draws our picture. Matrices are rounded differently, so some edges differ.
fn compare(work: &Work) -> bool {
    // By the last frame, the pools and what the render loop keeps are in use.
    let picture = |make| {
        let mut runner = Runner::new(make);
        [false, false, false, false, true].map(|read| runner.frame(read)).concat()
    };
    let ours = picture(&work.ours);
    let covered = ours.iter().filter(|pixel| pixel[..3] != [0; 3]).count();
    work.peers.iter().all(|(peer, make, _)| {
        let differs = |(a, b): &(&[u8; 4], [u8; 4])| (0..3).any(|c| a[c].abs_diff(b[c]) > 2);
        let different = ours.iter().zip(picture(make)).filter(differs).count();
        let same = covered > ours.len() / 20 && different <= covered / 200;
        if !same {
            println!("{}: {different} of {covered} covered pixels differ from {peer}", work.name);
        }
        same
    })
}

/// The milliseconds that this process has run for, which other processes do not add to.
fn cpu_time() -> f64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a `timespec`.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
    time.tv_sec as f64 * 1e3 + time.tv_nsec as f64 / 1e6
}

/// Times the sides in turn, in short rounds so that all meet the same disturbances.
fn time(work: &Work) -> bool {
    let makers = [&work.ours].into_iter().chain(work.peers.iter().map(|peer| &peer.1));
    let mut sides: Vec<_> = makers.map(|make| (Runner::new(make), Vec::new())).collect();
    for round in 0..12 {
        for (runner, times) in &mut sides {
            runner.1.make_current();
            runner.frame(false);
            // Whole runs of frames count, so that work which only some frames do is paid for.
            let (start, first) = (cpu_time(), runner.2);
            while cpu_time() - start < 20.0 {
                // Doubling keeps the clock, which is a system call, out of short frames.
                (0..=runner.2 - first).for_each(|_| drop(runner.frame(false)));
            }
            if round > 0 {
                times.push((cpu_time() - start) / f64::from(runner.2 - first));
            }
        }
    }
    let medians = Vec::from_iter(sides.iter_mut().map(|(_, times)| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    }));
    let mut met = true;
    for ((peer, _, most), theirs) in work.peers.iter().zip(&medians[1..]) {
        let (name, ours, ratio) = (&work.name, medians[0], medians[0] / theirs);
        let missed = most.is_some_and(|most| ratio > most);
        let target = most.map_or(String::new(), |most| {
            format!("{most:>7.2}{}", if missed { "  MISSED" } else { "" })
        });
        println!("{name:<40}{ours:>9.3}  {peer:<18}{theirs:>9.3}{ratio:>8.3}{target}");
        met &= !missed;
    }
    met
}

fn main() -> ExitCode {
    const PART: &str = "DEFSHADER_BENCH_PART";
    let filter = env::args().nth(1).unwrap_or_default();
    let works: Vec<_> = works().into_iter().filter(|work| work.name.contains(&filter)).collect();
    let failures = match env::var(PART).as_deref() {
        _ if works.is_empty() => {
            eprintln!("no work's name contains `{filter}`");
            return ExitCode::from(2);
        }
        Ok("pictures") => {
            let differing = works.iter().filter(|work| work.draws && !compare(work)).count();
            println!("Scenes in which a peer's picture differs from ours: {differing}");
            differing
        }
        Ok(_) => {
            println!(
                "{:<40}{:>9}  {:<18}{:>9}{:>8}{:>7}",
                "work", "ours, ms", "peer", "ms", "ratio", "most"
            );
            works.iter().filter(|work| !time(work)).count()
        }
        Err(_) => {
            let no_op = [
                ("GALLIUM_NOOP", "1"),
                ("GALLIUM_THREAD", "0"),
                ("MESA_SHADER_CACHE_DISABLE", "true"),
            ];
            let run = |part, settings: &[(&str, &str)]| {
                let mut command =
                    Command::new(env::current_exe().expect("the benchmark has a path"));
                command.arg(&filter).env(PART, part).envs(settings.iter().copied());
                usize::from(!command.status().is_ok_and(|status| status.success()))
            };
            run("pictures", &[]) + run("times", &no_op)
        }
    };
    ExitCode::from(u8::from(failures > 0))
}
