//! Mends the slips that a parser makes for want of knowing which words are names and values.

use pgr_english::Tree;

use super::syntax::Syntax;
use crate::lexicon::words::CONJUNCTIONS;

impl Syntax {
    pub(super) fn repair(&mut self) {
        for word in 0..self.nodes.len() {
            let Some(head) = self[word].head else { continue };
            self.drop_pro_verb(word, head);
            if self.head_on_class(word, head) {
                continue;
            }
            let mended = self
                .list_item(word, head)
                .or_else(|| self.next_argument(word, head))
                .or_else(|| self.next_attribute(word, head))
                .or_else(|| self.off_a_value(word, head))
                .or_else(|| self.off_a_name(word, head));
            if let Some((head, relation)) = mended {
                self.attach(word, head, relation);
            }
        }
    }

    /// In "a Dutch defender", the class is the head and the name before it a modifier.
    fn head_on_class(&mut self, class: usize, name: usize) -> bool {
        let is_class = self[class].mention.is_some() && !self[class].is_proper && !self[class].is_value;
        let is_misheaded = is_class
            && class == name + 1
            && self[name].mention.is_some()
            && ["appos", "flat"].iter().any(|relation| self.is(class, relation));
        let Some(above) = self[name].head.filter(|_| is_misheaded) else { return false };
        self.attach(class, above, self[name].relation.clone());
        for word in self.dependents(name).collect::<Vec<_>>() {
            self.attach(word, class, self[word].relation.clone());
        }
        self.attach(name, class, "compound".into());
        true
    }

    /// "... before Bo did" is "... before Bo".
    fn drop_pro_verb(&mut self, verb: usize, head: usize) {
        let is_pro_verb =
            self.is(verb, "advcl") && self.says(verb, &["did", "does", "do", "was", "were", "is"]);
        if let (true, Some(mark), Some(subject)) =
            (is_pro_verb, self.child_saying(verb, &["before", "after"]), self.subject(verb))
        {
            self.attach(subject, head, "obl".into());
            self.attach(mark, subject, "case".into());
            self.attach(verb, head, "aux".into());
        }
    }

    /// "1994, 1995 or 1996" is a list, and no apposition.
    fn list_item(&self, word: usize, head: usize) -> Option<(usize, String)> {
        let goes_on =
            self.children(word, &["conj"]).chain(self.children(head, &["conj"]).filter(|&next| next > word));
        let is_listed = goes_on.into_iter().any(|next| self[next].mention.is_some() && !self.is_clause(next));
        let is_alike = self[word].mention.is_some()
            && self[head].mention.is_some()
            && self[word].is_value == self[head].is_value;
        (self.is(word, "appos") && is_alike && is_listed).then(|| (head, "conj".into()))
    }

    /// In "visited Oslo but not Rome", Rome is joined to Oslo and not to the verb.
    fn next_argument(&self, word: usize, verb: usize) -> Option<(usize, String)> {
        let is_thing = self[word].is_proper || self.determiner(word) == "another";
        let is_stray = self.is(word, "conj") && self.is_verb(verb) && is_thing && !self.is_clause(word);
        let is_alike = |&other: &usize| {
            other < word && self[other].is_proper && self[other].is_value == self[word].is_value
        };
        let last = self.children(verb, &["obj", "obl"]).filter(is_alike).last()?;
        (is_stray && self.child(word, "case").is_none()).then(|| (last, "conj".into()))
    }

    /// In "a length of 5 with a width of 2, a depth of 1", all three belong to one owner.
    fn next_attribute(&self, word: usize, head: usize) -> Option<(usize, String)> {
        self.value_of(word).filter(|_| {
            ["nmod", "appos", "conj"].iter().any(|relation| self.is(word, relation)) && !self.is_clause(word)
        })?;
        let mut ancestors =
            std::iter::successors(Some(head), |&at| self[at].head.filter(|_| !self.is_clause(at)));
        let first = ancestors.find(|&at| self.value_of(at).is_some() && !self.is(at, "conj"))?;
        Some((first, "conj".into()))
    }

    /// Nothing is said of a number, so what hangs on one belongs further up.
    fn off_a_value(&self, word: usize, head: usize) -> Option<(usize, String)> {
        let above =
            self[head].head.filter(|_| self[head].is_value && !self.is_clause(head) && word > head)?;
        let is_statement = self.is(word, "acl") || (self.is(word, "nmod") && self.is_specific(word));
        is_statement.then(|| (above, self.relation_under(word, above)))
    }

    /// "A member of the League that ..." restricts the member, and "by Roe, directed by Doe" goes on about the subject.
    fn off_a_name(&self, word: usize, head: usize) -> Option<(usize, String)> {
        let above = self[head].head.filter(|_| self[head].is_proper && self.is(word, "acl"))?;
        let first = self.subtree(word)[0];
        let restricts = self.is(head, "nmod")
            && !self[above].is_proper
            && self.says(first, &["that"])
            && !CONJUNCTIONS.has(&self[first - 1].text);
        let is_parallel = self.is(head, "obl:agent")
            && self.child(word, "obl:agent").is_some()
            && self.subject(word).is_none();
        match (restricts, is_parallel) {
            (true, _) => Some((above, self[word].relation.clone())),
            (_, true) => {
                Some((self[above].head.filter(|_| self.is(above, "conj")).unwrap_or(above), "conj".into()))
            }
            _ => None,
        }
    }

    fn relation_under(&self, word: usize, head: usize) -> String {
        match (self.is_verb(head), self.is(word, "acl")) {
            (true, true) => "advcl".into(),
            (true, false) => "obl".into(),
            (false, _) => self[word].relation.clone(),
        }
    }
}

/// Adds the trees in which a phrase on a verb's object hangs on the verb: "plays the lead | in Heat".
pub(crate) fn with_raised_phrases(mut trees: Vec<Tree>) -> Vec<Tree> {
    let best = trees[0].clone();
    for (word, arc) in best.arcs.iter().enumerate().filter(|(_, arc)| arc.relation == "nmod") {
        let object = arc
            .head
            .map(|head| &best.arcs[head])
            .filter(|object| object.tag == "NOUN" && ["obj", "obl"].contains(&object.relation.as_str()));
        if let Some(object) = object {
            let mut raised = best.clone();
            (raised.arcs[word].head, raised.arcs[word].relation, raised.cost) =
                (object.head, "obl".into(), f32::EPSILON);
            trees.retain(|tree| tree.arcs[word].head != object.head);
            trees.insert(1, raised);
        }
    }
    trees
}
