use serde_json::Value as Json;

/// One node of a CRD's `openAPIV3Schema`. Whatever is malformed in it reads as absent.
#[derive(Clone, Copy, Debug)]
pub struct Props<'a>(pub &'a Json);

impl<'a> Props<'a> {
    /// The schema of one item of a CRD's `versions`.
    pub fn of_version(version: &'a Json) -> Self {
        Self(&version["schema"]["openAPIV3Schema"])
    }

    /// Empty if the keyword is absent.
    pub fn text(self, keyword: &str) -> &'a str {
        self.0[keyword].as_str().unwrap_or_default()
    }

    pub fn flag(self, keyword: &str) -> bool {
        self.0[keyword] == true
    }

    pub fn list(self, keyword: &str) -> &'a [Json] {
        self.0[keyword].as_array().map_or(&[], Vec::as_slice)
    }

    pub fn properties(self) -> impl Iterator<Item = (&'a str, Self)> {
        self.0["properties"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(name, props)| (name.as_str(), Self(props)))
    }

    pub fn property(self, name: &str) -> Option<Self> {
        Self::nested(&self.0["properties"][name])
    }

    pub fn items(self) -> Option<Self> {
        Self::nested(&self.0["items"])
    }

    /// The schema of a map's values.
    pub fn values(self) -> Option<Self> {
        Self::nested(&self.0["additionalProperties"])
    }

    /// The schema of what an object or a map holds under `key`.
    pub fn member(self, key: &str) -> Option<Self> {
        self.property(key).or_else(|| self.values())
    }

    pub fn default(self) -> Option<&'a Json> {
        Some(&self.0["default"]).filter(|default| !default.is_null())
    }

    pub fn requires(self, name: &str) -> bool {
        self.list("required").iter().any(|required| required == name)
    }

    pub fn is_int_or_string(self) -> bool {
        self.flag("x-kubernetes-int-or-string")
    }

    /// Whether it is a Kubernetes object in its own right, inside the custom resource.
    pub fn is_embedded(self) -> bool {
        self.flag("x-kubernetes-embedded-resource")
    }

    /// Whether it keeps fields that it does not list. A list passes this on to its items.
    pub(crate) fn is_open(self) -> bool {
        self.flag("x-kubernetes-preserve-unknown-fields") || self.flag("additionalProperties")
    }

    fn nested(json: &'a Json) -> Option<Self> {
        json.is_object().then_some(Self(json))
    }
}

/// The fields that every Kubernetes object has, whether its schema lists them or not.
pub(crate) const HEADER: [&str; 3] = ["apiVersion", "kind", "metadata"];

/// The whole of a description's first paragraph, if no sentence ends in it.
pub fn first_sentence(description: &str) -> &str {
    let text = description.split("\n\n").next().unwrap_or_default();
    let ends = text
        .match_indices(['.', '。', '!', '?'])
        .map(|(at, stop)| text.split_at(at + stop.len()));
    let mut sentences = ends.filter(|(before, after)| {
        let is_abbreviation = before.ends_with("e.g.") || before.ends_with("i.e.");
        before.ends_with('。') || (after.starts_with(char::is_whitespace) && !is_abbreviation)
    });
    sentences.next().map_or(text, |(sentence, _)| sentence)
}
