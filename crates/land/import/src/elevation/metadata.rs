//! Reads what GDAL and ArcGIS write about a band, in XML and in well-known text (WKT).

use serde::Deserialize;

use super::band::{Band, parse_unit_m};

#[derive(Deserialize)]
struct GdalMetadata {
    #[serde(rename = "Item", default)]
    items: Vec<Item>,
}

#[derive(Deserialize)]
struct Item {
    #[serde(rename = "@role", default)]
    role: String,
    #[serde(rename = "@sample", default)]
    sample: u32,
    #[serde(rename = "$text", default)]
    value: String,
}

#[derive(Deserialize)]
struct PamDataset {
    #[serde(rename = "SRS", default)]
    wkt: String,
    #[serde(rename = "PAMRasterBand", default)]
    bands: Vec<PamBand>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct PamBand {
    #[serde(rename = "@band")]
    number: Option<u32>,
    no_data_value: String,
    scale: String,
    offset: String,
    unit_type: String,
}

/// From a TIFF's `GDAL_METADATA` tag.
pub(super) fn from_gdal_tag(xml: &str) -> Result<Band, String> {
    let metadata: GdalMetadata = quick_xml::de::from_str(xml)
        .map_err(|error| format!("its GDAL metadata is damaged: {error}"))?;
    let value = |role: &str| {
        let is_wanted = |item: &&Item| item.sample == 0 && item.role.eq_ignore_ascii_case(role);
        metadata.items.iter().find(is_wanted).map_or("", |item| &item.value)
    };
    band(value("scale"), value("offset"), value("unittype"))
}

/// From an `.aux.xml` file.
pub(super) fn from_aux_xml(xml: &str) -> Result<Band, String> {
    let dataset: PamDataset =
        quick_xml::de::from_str(xml).map_err(|error| format!("it is damaged: {error}"))?;
    let first = dataset.bands.into_iter().find(|it| it.number == Some(1)).unwrap_or_default();
    let no_data = number("no-data value", &first.no_data_value)?;
    let band = Band { no_data, ..band(&first.scale, &first.offset, &first.unit_type)? };
    Ok(band.or(from_wkt(&dataset.wkt)))
}

/// From a `.prj` file, which is WKT or ArcInfo's older list of keys and values.
pub(super) fn from_prj(text: &str) -> Result<Band, String> {
    let mut words = text.split_whitespace().skip_while(|it| !it.eq_ignore_ascii_case("zunits"));
    let unit_m = match words.nth(1).map(|word| (word, word.parse::<f64>())) {
        Some((_, Ok(units_per_metre))) => Some(1.0 / units_per_metre),
        Some((name, Err(_))) => parse_unit_m(name)?,
        None => None,
    };
    Ok(Band { unit_m, ..Band::default() }.or(from_wkt(text)))
}

/// The unit and direction of the vertical system, if the text has one.
pub(super) fn from_wkt(text: &str) -> Band {
    let text: String = text.split_whitespace().map(str::to_uppercase).collect();
    let starts = ["VERTCS[", "VERT_CS[", "VERTCRS["];
    let vertical = starts.iter().find_map(|it| text.split_once(it)).map_or("", |parts| parts.1);
    let length = || vertical.split_once("UNIT[")?.1.split_once("\",")?.1.split([',', ']']).next();
    Band {
        unit_m: length().and_then(|metres| metres.parse().ok()),
        is_depth: vertical.contains(",DOWN") || vertical.contains("\"DIRECTION\",-1"),
        ..Band::default()
    }
}

fn band(scale: &str, offset: &str, unit: &str) -> Result<Band, String> {
    let (scale, offset) = (number("scale", scale)?, number("offset", offset)?);
    if scale.is_some_and(|it| !it.is_normal()) || offset.is_some_and(|it| !it.is_finite()) {
        return Err("its scale must be finite and not zero, and its offset finite".into());
    }
    Ok(Band { scale, offset, unit_m: parse_unit_m(unit)?, ..Band::default() })
}

fn number(name: &str, text: &str) -> Result<Option<f64>, String> {
    let parsed = Some(text.trim()).filter(|it| !it.is_empty()).map(str::parse).transpose();
    parsed.map_err(|_| format!("its {name} is {text:.40?}, which is not a number"))
}
