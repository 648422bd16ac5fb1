//! Numbers and the units that may follow them.

use crate::name::lower_words;

const UNIT_SYMBOLS: &str = "% ° °C °F K nm µm μm mm cm m km in ft yd mi nmi AU au ly pc ha mg g kg t lb lbs oz \
    ml mL l L cc ms s sec min h hr hrs mph kph kn rpm Hz kHz MHz GHz W kW MW GW Wh kWh MWh GWh mAh V kV hp \
    J kJ MJ cal kcal N kN Pa kPa MPa psi dB kB KB MB GB TB sq cu USD EUR GBP JPY CHF € £ $";

const UNIT_WORDS: &str = "per square cubic nautical metre meter inch inches foot feet yard mile acre hectare gram \
    tonne ton pound ounce litre liter gallon second minute hour day week month year kelvin degree celsius \
    fahrenheit percent watt volt joule calorie newton pascal hertz horsepower knot byte dollar euro inhabitant";

const UNIT_PREFIXES: [&str; 7] = ["nano", "micro", "milli", "centi", "kilo", "mega", "giga"];

const SCALES: [(&str, i32); 4] = [(" thousand", 3), (" million", 6), (" billion", 9), (" trillion", 12)];

/// A double holds every whole number of this many digits.
pub(super) const EXACT_DIGITS: usize = 15;

/// `-4`, `18,500`, `3.1E10`, `$2.5 million`, `8.3 m`, `"52.0"(minutes)`.
pub(super) fn parse(text: &str) -> Option<f64> {
    let text = text.replace('"', "");
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let unsigned = unsigned.strip_prefix(['$', '€', '£']).unwrap_or(unsigned);
    let (mantissa, rest) = split_while(unsigned, |c| c.is_ascii_digit() || c == ',' || c == '.');
    let (exponent, unit) = exponent(rest);
    if !unit.is_empty() && !is_unit(unit) {
        return None;
    }
    let digits = plain_digits(mantissa)?;
    // Longer runs of digits are identifiers, and rounding would make two of them equal.
    if exponent == 0 && !digits.contains('.') && digits.trim_end_matches('0').len() > EXACT_DIGITS {
        return None;
    }
    let number: f64 = format!("{digits}e{exponent}").parse().ok()?;
    number.is_finite().then_some(if text.starts_with('-') { 0.0 - number } else { number })
}

/// `42` or `3.5`, as most numbers in a large table are. It spares the work of the general case.
pub(crate) fn plain_number(text: &str) -> Option<f64> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
    let are_digits = |part: &str| {
        (1..=EXACT_DIGITS).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit())
    };
    (are_digits(whole) && are_digits(fraction) && (whole.len() == 1 || !whole.starts_with('0')))
        .then(|| text.parse().ok())?
}

fn split_while(text: &str, keep: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !keep(c)).unwrap_or(text.len()))
}

/// The digits without their thousands separators.
fn plain_digits(mantissa: &str) -> Option<String> {
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    let is_grouped_well = whole.split_once(',').is_none_or(|(first, rest)| {
        (1..=3).contains(&first.len()) && rest.split(',').all(|group| group.len() == 3)
    });
    // A leading zero marks a code: postcode 02134 is not 2134.
    let is_code = whole.len() > 1 && whole.starts_with('0');
    let is_fraction = !fraction.is_empty() && fraction.bytes().all(|byte| byte.is_ascii_digit());
    (is_grouped_well && is_fraction && !is_code).then(|| mantissa.replace(',', ""))
}

/// The power of ten that the text starts with, and the rest.
fn exponent(text: &str) -> (i32, &str) {
    let scientific = text.strip_prefix(['e', 'E']).and_then(|rest| {
        let (power, rest) = split_while(rest, |c| c.is_ascii_digit() || c == '+' || c == '-');
        Some((power.parse().ok()?, rest))
    });
    let scale = || SCALES.iter().find_map(|(word, power)| Some((*power, text.strip_prefix(word)?)));
    scientific.or_else(scale).unwrap_or((0, text))
}

/// Whether the text after a number is plainly a unit. Case tells "8 miles" from the title "8 Mile".
fn is_unit(text: &str) -> bool {
    // One letter with no space before it makes a name or a decade: 3M, 1990s.
    if text.len() == 1 && text != "%" {
        return false;
    }
    let text = text.trim();
    let unit = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(text);
    unit.split([' ', '/']).all(|part| {
        let symbol = part.strip_suffix(['2', '3', '²', '³']).unwrap_or(part);
        UNIT_SYMBOLS.split(' ').any(|known| known == symbol)
            || (part.starts_with(char::is_lowercase) && lower_words(part).split(' ').all(is_unit_word))
    })
}

fn is_unit_word(word: &str) -> bool {
    let word = UNIT_PREFIXES.iter().find_map(|prefix| word.strip_prefix(prefix)).unwrap_or(word);
    UNIT_WORDS.split(' ').any(|known| known == word || Some(known) == word.strip_suffix('s'))
}
