//! Fetching games from Lichess and Chess.com, one request at a time. Nothing else in tabiya asks another machine.

use std::io::{self, Read};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant, UNIX_EPOCH};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use tabiya_core::text::quote;
use ureq::tls::TlsConfig;
use ureq::{Agent, Body};

use crate::library::{Account, Error, Imported, Intake, Library, Result, Site};

/// Lichess asks for a minute after status 429.
const PAUSE: Duration = Duration::from_secs(61);
/// Of a request that is refused for now, or an answer that breaks off with nothing new.
const ATTEMPTS: u32 = 3;
/// For each read. A whole stream may take hours.
const PATIENCE: Duration = Duration::from_secs(60);
const LARGEST_MONTH: u64 = 256 << 20;
const DAY: i64 = 86_400_000;
/// Lichess takes no earlier time.
const FIRST_TIME: i64 = 1_356_998_400_070;

/// How far a fetch has got.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fetching {
    pub games: u32,
    /// The site has asked for a pause.
    pub is_waiting: bool,
}

/// It can stop the fetch, and the games so far stay.
pub type Listener<'a> = &'a dyn Fn(Fetching) -> ControlFlow<()>;

pub struct Fetcher<'a> {
    agent: Agent,
    lichess: String,
    chess_com: String,
    listener: Listener<'a>,
}

#[derive(Deserialize)]
struct Archives {
    archives: Vec<String>,
}

#[derive(Deserialize)]
struct Month {
    games: Vec<Game>,
}

#[derive(Deserialize)]
struct Game {
    pgn: Option<String>,
    rules: Option<String>,
}

/// Whether a text is meant as a link, and not as a file's name or as games.
pub fn is_link(text: &str) -> bool {
    let starts = ["https://", "http://", "lichess.org/"];
    starts.iter().any(|start| text.trim().to_lowercase().starts_with(start))
        && !text.trim().contains(char::is_whitespace)
}

/// Where Lichess has the PGN of the game or study at a link.
fn export_path(link: &str) -> Result<String> {
    let address = link.trim().split(['#', '?']).next().unwrap_or_default();
    let mut parts =
        address.rsplit("://").next().unwrap_or_default().split('/').filter(|part| !part.is_empty());
    let host = parts.next().unwrap_or_default().to_lowercase();
    let parts: Vec<&str> = parts.map(|part| part.trim_end_matches(".pgn")).collect();
    let is_id = |id: &str, lengths: &[usize]| {
        lengths.contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    match (host.trim_start_matches("www."), &parts[..]) {
        ("lichess.org", ["study", ids @ ..])
            if (1..=2).contains(&ids.len()) && ids.iter().all(|id| is_id(id, &[8])) =>
        {
            Ok(format!("/api/study/{}.pgn?orientation=true", ids.join("/")))
        }
        ("lichess.org", [id] | [id, "white" | "black"] | ["game", "export", id]) if is_id(id, &[8, 12]) => {
            Ok(format!("/game/export/{}?clocks=true", &id[..8]))
        }
        ("chess.com", _) => {
            Err(Error::Refused("Chess.com gives out no game by its link: sync one of its players".into()))
        }
        _ => Err(Error::Refused(format!(
            "{} is not a link to a game or a study on Lichess",
            quote(link.trim())
        ))),
    }
}

impl<'a> Fetcher<'a> {
    /// `TABIYA_LICHESS` and `TABIYA_CHESS_COM` give other addresses for the sites.
    pub fn new(listener: Listener<'a>) -> Self {
        #[expect(
            deprecated,
            reason = "the other provider takes minutes to build, and these games are public"
        )]
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .http_status_as_error(false)
            .timeout_connect(Some(PATIENCE))
            .timeout_per_read(Some(PATIENCE));
        let address = |name, usual: &str| {
            std::env::var(name).map_or(usual.into(), |other| other.trim_end_matches('/').to_owned())
        };
        Self {
            agent: config.build().into(),
            lichess: address("TABIYA_LICHESS", "https://lichess.org"),
            chess_com: address("TABIYA_CHESS_COM", "https://api.chess.com"),
            listener,
        }
    }

    /// The PGN of a game or a study on Lichess.
    pub fn open_link(&self, link: &str) -> Result<impl Read + use<>> {
        let body = self.get(Site::Lichess, &export_path(link)?, "", 0)?;
        Ok(body
            .ok_or_else(|| Error::Refused(format!("Lichess has nothing public at {}", quote(link.trim()))))?
            .into_reader())
    }

    /// Adds an account's games, or those since it was last fetched.
    pub fn sync(&self, library: &Library, account: &Account) -> Result<Imported> {
        let name = account.name.trim().trim_start_matches('@');
        if !(1..=40).contains(&name.len())
            || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
        {
            return Err(Error::Refused(format!("{} is not a name on {}", quote(name), account.site.name())));
        }
        let (account, mut total) = (Account { name: name.into(), ..account.clone() }, Imported::default());
        let reached = library.reached(&account)?;
        match account.site {
            Site::ChessCom => self.sync_months(library, &account, reached.unwrap_or(0), &mut total)?,
            Site::Lichess => {
                // Games are listed by when they began, and only once they are over.
                self.sync_stream(
                    library,
                    &account,
                    reached.map_or(0, |time| time - 2 * DAY),
                    "",
                    &mut total,
                )?;
                if let Some(time) = reached {
                    self.sync_stream(
                        library,
                        &account,
                        time - 365 * DAY,
                        "&perfType=correspondence",
                        &mut total,
                    )?;
                }
            }
        }
        Ok(total)
    }

    fn sync_stream(
        &self,
        library: &Library,
        account: &Account,
        mut since: i64,
        only: &str,
        total: &mut Imported,
    ) -> Result<()> {
        let mut fruitless = 0;
        while fruitless < ATTEMPTS {
            let from = if since > FIRST_TIME { format!("&since={since}") } else { String::new() };
            let path = format!("/api/games/user/{}?sort=dateAsc&clocks=true{only}{from}", account.name);
            let body = self
                .get(account.site, &path, &account.name, total.games())?
                .ok_or_else(|| unknown(account))?;
            library.reach(account, 0)?;
            let (mut stream, mut failure) = (Watched { stream: body.into_reader(), is_cut: false }, None);
            let mut imported = library.import(&mut stream, intake(account), |so_far| {
                let noted = if only.is_empty() { library.reach(account, time_of(so_far)) } else { Ok(()) };
                failure = noted.and(self.tell(total.games() + so_far.games(), false)).err();
                if failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })?;
            failure.map_or(Ok(()), Err)?;
            // The game in which it broke off will come again.
            let is_cut =
                stream.is_cut || imported.errors.last().is_some_and(|last| last.cause.contains("cut off"));
            imported.bad -= u32::from(is_cut && imported.errors.pop().is_some());
            let latest = time_of(&imported);
            total.add(imported);
            if !is_cut {
                return Ok(());
            }
            (fruitless, since) = (if latest > since { 0 } else { fruitless + 1 }, latest.max(since));
        }
        let added = total.added;
        Err(Error::Refused(format!(
            "Lichess's answer keeps breaking off; {added} games were added, and the next sync goes on from there"
        )))
    }

    /// Months count as in 202403.
    fn sync_months(
        &self,
        library: &Library,
        account: &Account,
        first: i64,
        total: &mut Imported,
    ) -> Result<()> {
        let path = format!("/pub/player/{}/games", account.name.to_lowercase());
        let Archives { archives } =
            self.json(account, &format!("{path}/archives"), 0)?.ok_or_else(|| unknown(account))?;
        let number = |address: &String| {
            let mut fields = address.rsplit('/').map(|field| field.parse::<u16>().ok().map(i64::from));
            Some(fields.next()?? + 100 * fields.next()??)
        };
        let mut months: Vec<i64> =
            archives.iter().filter_map(number).filter(|&month| month >= first).collect();
        months.sort_unstable();
        let mut previous = first;
        library.reach(account, previous)?;
        for month in months {
            let found = self.json::<Month>(
                account,
                &format!("{path}/{}/{:02}", month / 100, month % 100),
                total.games(),
            )?;
            let mut pgn = String::new();
            for Game { pgn: text, rules } in found.into_iter().flat_map(|month| month.games) {
                match text
                    .filter(|_| rules.as_deref().is_none_or(|rules| ["chess", "chess960"].contains(&rules)))
                {
                    Some(text) => pgn.extend([text.as_str(), "\n\n"]),
                    None => total.skipped += 1,
                }
            }
            total.add(library.import(pgn.as_bytes(), intake(account), |_| ControlFlow::Continue(()))?);
            // An answer may be twelve hours old, so neither of the last two months is final.
            library.reach(account, std::mem::replace(&mut previous, month))?;
        }
        Ok(())
    }

    fn json<T: DeserializeOwned>(&self, account: &Account, path: &str, games: u32) -> Result<Option<T>> {
        let mut cause = String::new();
        for _ in 0..ATTEMPTS {
            let Some(body) = self.get(account.site, path, &account.name, games)? else { return Ok(None) };
            match serde_json::from_reader(io::BufReader::new(body.into_reader().take(LARGEST_MONTH))) {
                Ok(answer) => return Ok(Some(answer)),
                Err(error) => cause = error.to_string(),
            }
        }
        Err(Error::Refused(format!("{}'s answer cannot be read: {cause}", account.site.name())))
    }

    /// There is none for status 404.
    fn get(&self, site: Site, path: &str, user: &str, games: u32) -> Result<Option<Body>> {
        let (address, kind) = match site {
            Site::Lichess => (&self.lichess, "application/x-chess-pgn"),
            Site::ChessCom => (&self.chess_com, "application/json"),
        };
        let contact = if user.is_empty() { String::new() } else { format!(" (username: {user})") };
        let (agent, site) = (format!("tabiya/{}{contact}", env!("CARGO_PKG_VERSION")), site.name());
        for attempt in 1..=ATTEMPTS {
            self.tell(games, false)?;
            let request = self
                .agent
                .get(format!("{address}{path}"))
                .header("Accept", kind)
                .header("User-Agent", &agent);
            let response = request
                .call()
                .map_err(|cause| Error::Refused(format!("{site} cannot be reached: {cause}")))?;
            match response.status().as_u16() {
                200 => return Ok(Some(response.into_body())),
                404 => return Ok(None),
                429 if attempt < ATTEMPTS => {}
                _ => return Err(Error::Refused(format!("{site} answers {}", response.status()))),
            }
            drop(response);
            let start = Instant::now();
            while start.elapsed() < PAUSE {
                self.tell(games, true)?;
                std::thread::sleep(Duration::from_millis(200));
            }
        }
        unreachable!("the last attempt returns")
    }

    fn tell(&self, games: u32, is_waiting: bool) -> Result<()> {
        (self.listener)(Fetching { games, is_waiting })
            .continue_value()
            .ok_or(Error::Refused("it was called off".into()))
    }
}

fn intake(account: &Account) -> Intake<'_> {
    Intake { collection: &account.collection, skips_variants: true, ..Intake::default() }
}

fn unknown(Account { site, name, .. }: &Account) -> Error {
    Error::Refused(format!("{} has no player {}", site.name(), quote(name)))
}

/// When the latest game began, in milliseconds since 1970.
fn time_of(imported: &Imported) -> i64 {
    let [[year, month, day], [hour, minute, second]] =
        <[u32; 2]>::from(imported.latest).map(|number| [number / 10_000, number / 100 % 100, number % 100]);
    let time = humantime::parse_rfc3339(&format!(
        "{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}Z"
    ));
    time.ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).map_or(0, |time| time.as_millis() as i64)
}

struct Watched<R> {
    stream: R,
    is_cut: bool,
}

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream
            .read(buffer)
            .inspect_err(|cause| self.is_cut |= cause.kind() != io::ErrorKind::Interrupted)
    }
}
