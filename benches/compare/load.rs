//! A client that costs little, and ways to measure with it.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    path::Path,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use rustls::{ClientConnection, StreamOwned};

use crate::support::{Daemon, Guard, process::memory_mib, tls_to};

pub const REPEATS: usize = 5;
const CONNECTIONS: usize = 4;

pub struct Client(BufReader<StreamOwned<ClientConnection, TcpStream>>);

impl Client {
    pub fn send(&mut self, request: &[u8]) {
        self.0.get_mut().write_all(request).unwrap();
    }

    pub fn receive(&mut self) -> Vec<u8> {
        let (mut line, mut length) = (String::new(), None);
        self.0.read_line(&mut line).unwrap();
        assert!(line.contains(" 200 "), "{line}");
        while line != "\r\n" {
            line.clear();
            assert_ne!(self.0.read_line(&mut line).unwrap(), 0);
            line.make_ascii_lowercase();
            length = length.or(line
                .strip_prefix("content-length: ")
                .map(|digits| digits.trim().parse().unwrap()));
        }
        let mut body = vec![0; length.expect("a content-length")];
        self.0.read_exact(&mut body).unwrap();
        body
    }

    pub fn call(&mut self, request: &[u8]) -> Vec<u8> {
        self.send(request);
        self.receive()
    }
}

pub struct Server<'a> {
    pub process: &'a Daemon,
    pub address: &'a str,
    pub path: &'a str,
    /// Has the ca.crt to trust.
    pub folder: &'a Path,
}

impl<'a> Server<'a> {
    pub fn of(guard: &'a Guard, folder: &'a Path) -> Self {
        Self {
            process: &guard.process,
            address: &guard.address,
            path: "/validate",
            folder,
        }
    }

    pub fn connect(&self) -> Client {
        Client(BufReader::new(tls_to(self.address, self.folder)))
    }

    pub fn request(&self, body: &[u8]) -> Vec<u8> {
        let head = format!(
            "POST {} HTTP/1.1\r\nhost: a\r\ncontent-type: application/json\r\ncontent-length: {}\r\n\r\n",
            self.path,
            body.len()
        );
        [head.as_bytes(), body].concat()
    }

    fn cpu_seconds(&self) -> f64 {
        cpu_seconds(self.process.child.id())
    }

    fn on_each_connection<T: Send>(
        &self,
        body: &[u8],
        work: impl Fn(usize, &mut dyn FnMut()) -> T + Sync,
    ) -> Vec<T> {
        let request = self.request(body);
        let run = |index| {
            let mut client = self.connect();
            work(index, &mut || drop(client.call(&request)))
        };
        std::thread::scope(|scope| {
            let threads: Vec<_> = (0..CONNECTIONS)
                .map(|index| scope.spawn(move || run(index)))
                .collect();
            threads
                .into_iter()
                .map(|thread| thread.join().unwrap())
                .collect()
        })
    }

    /// Sends as fast as it is answered. Returns the server's CPU microseconds per review, and reviews per second.
    pub fn saturate(&self, body: &[u8], duration: Duration) -> (f64, f64) {
        let (start, cpu) = (Instant::now(), self.cpu_seconds());
        let counts = self.on_each_connection(body, |_, call| {
            std::iter::repeat_with(call)
                .take_while(|()| start.elapsed() < duration)
                .count()
                + 1
        });
        let count = counts.iter().sum::<usize>() as f64;
        (
            (self.cpu_seconds() - cpu) * 1e6 / count,
            count / start.elapsed().as_secs_f64(),
        )
    }

    /// The 99th percentile in microseconds, counted from when each review was due, so that a stall cannot hide.
    pub fn p99_at(&self, body: &[u8], per_second: f64, seconds: f64) -> f64 {
        let start = Instant::now() + Duration::from_millis(100);
        let latencies = self.on_each_connection(body, |index, call| {
            call();
            let time = |n: usize| {
                let due = start + Duration::from_secs_f64(n as f64 / per_second);
                std::thread::sleep(due.saturating_duration_since(Instant::now()));
                call();
                due.elapsed().as_secs_f64() * 1e6
            };
            (index..(per_second * seconds) as usize)
                .step_by(CONNECTIONS)
                .map(time)
                .collect::<Vec<f64>>()
        });
        percentile(latencies.concat(), 99)
    }
}

/// User and system time of all threads of a process, in ticks of 10 ms.
pub fn cpu_seconds(pid: u32) -> f64 {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
    let fields = stat.rsplit(") ").next().unwrap().split(' ');
    let ticks = fields
        .skip(11)
        .take(2)
        .map(|ticks| ticks.parse::<f64>().unwrap());
    ticks.sum::<f64>() / 100.0
}

pub fn percentile(mut values: Vec<f64>, percent: usize) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() * percent / 100]
}

pub fn median(values: Vec<f64>) -> f64 {
    percentile(values, 50)
}

/// Measures each of `N` things in turn, `repeats` times over. Returns each one's median.
pub fn interleaved<const N: usize>(
    repeats: usize,
    mut measure: impl FnMut(usize) -> f64,
) -> [f64; N] {
    let rounds: Vec<[f64; N]> = (0..repeats)
        .map(|_| std::array::from_fn(&mut measure))
        .collect();
    std::array::from_fn(|index| median(rounds.iter().map(|round| round[index]).collect()))
}

/// Seconds, and peak MiB as last seen by a look every 2 ms.
pub fn time_command(command: &mut Command, status: i32) -> (f64, f64) {
    let (start, mut peak) = (Instant::now(), 0.0);
    let mut child = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    while child.try_wait().unwrap().is_none() {
        peak = memory_mib(child.id(), "VmHWM").unwrap_or(peak);
        std::thread::sleep(Duration::from_millis(2));
    }
    assert_eq!(child.wait().unwrap().code(), Some(status), "{command:?}");
    (start.elapsed().as_secs_f64(), peak)
}
