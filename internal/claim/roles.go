package claim

import (
	"fmt"
	"slices"
)

// maxParty is the most terms that a subject or object is taken to have.
const maxParty = 4

// swappedRoles refuses a sentence in which two parties have changed places around a verb.
func (c *comparison) swappedRoles() error {
	for i, t := range c.said.terms {
		inOrder := func(j int) bool { return !c.swappedAround(i, j) }
		if c.found(i) && !slices.ContainsFunc(c.best[i], inOrder) {
			return fmt.Errorf("the evidence has the roles around %q the other way round", t.text)
		}
	}
	return nil
}

// mayBeVerb leaves out the verbs whose parties can change places harmlessly.
func (t *term) mayBeVerb() bool {
	return t.class == ordinary && (t.bare || t.lead == "to") && !t.twoWay
}

// swappedAround reports whether the parties on the two sides of term i are on
// the wrong sides of source term j, allowing for the passive.
func (c *comparison) swappedAround(i, j int) bool {
	verb, old := &c.said.terms[i], &c.source.terms[j]
	subject, object := c.said.parties(i)
	oldSubject, oldObject := c.source.parties(j)
	if !verb.mayBeVerb() || !old.mayBeVerb() || object.size() == 0 || oldObject.size() == 0 {
		return false
	}
	switch lead, oldLead := c.said.terms[i+1].lead, c.source.terms[j+1].lead; {
	case verb.passive && oldLead == "", old.passive && lead == "":
		oldSubject, oldObject = oldObject, oldSubject
	case lead != oldLead || lead == "with":
		return false
	}
	return c.crossed(subject, oldSubject, oldObject) && c.crossed(object, oldObject, oldSubject)
}

// crossed reports whether a term of a party is found only on the other side.
func (c *comparison) crossed(party, own, other span) bool {
	for k := party.from; k < party.to; k++ {
		if c.foundIn(k, other) && !c.foundIn(k, own) {
			return true
		}
	}
	return false
}

// parties returns the few terms of the clause on each side of term i. A further preposition ends the object.
func (p *passage) parties(i int) (subject, object span) {
	around := p.clauseOf(i).near(i, maxParty)
	end := min(i+2, around.to)
	for end < around.to && p.terms[end].lead == "" {
		end++
	}
	return span{around.from, i}, span{i + 1, end}
}

// swappedPrepositions refuses "from B to A" for "from A to B".
func (c *comparison) swappedPrepositions() error {
	for i, a := range c.said.terms {
		if !a.ledBy("from", "by") {
			continue
		}
		around := c.said.all().near(i, reach-1)
		for k := around.from; k < around.to; k++ {
			if b := &c.said.terms[k]; b.lead != a.lead && c.alwaysLedBy(i, b.lead) && c.alwaysLedBy(k, a.lead) {
				return fmt.Errorf("the evidence has %q and %q the other way round", a.text, b.text)
			}
		}
	}
	return nil
}

func (c *comparison) alwaysLedBy(i int, lead string) bool {
	ledOtherwise := func(j int) bool { return c.source.terms[j].lead != lead }
	return lead != "" && c.found(i) && !slices.ContainsFunc(c.matches[i], ledOtherwise)
}

// wrongSubject refuses a sentence that opens with one name doing what the evidence has another do.
func (c *comparison) wrongSubject() error {
	subject := c.said.nameAt(0)
	verb := subject.to
	if subject.size() == 0 || verb == len(c.said.terms) || c.strays > maxStrays {
		return nil
	}
	if !c.said.terms[verb].mayBeVerb() || !c.found(verb) {
		return nil
	}
	var other span
	for _, j := range c.matches[verb] {
		other = c.source.subjectOf(j)
		if !sameVerb(&c.said.terms[verb], &c.source.terms[j]) || other.size() == 0 || c.shared(subject, span{other.from, j}) > 0 {
			return nil
		}
	}
	return errInstead(c.said.quote(subject), c.source.quote(other))
}

// sameVerb is false for a change of voice, and for "founder" beside "founded".
func sameVerb(t, old *term) bool {
	derived := t.key != old.key && t.root() == old.root()
	return old.mayBeVerb() && t.passive == old.passive && !derived
}

// subjectOf returns the name that opens the clause of verb j and stands right
// before it. If the verb opens its clause, that is the name that opens the sentence.
func (p *passage) subjectOf(j int) span {
	start := p.clauseOf(j).from
	if start == j {
		return p.nameAt(p.sentenceOf(j).from)
	}
	if subject := p.nameAt(start); subject.to == j {
		return subject
	}
	return span{}
}

// nameAt returns the name that starts at index i with no preposition, or an empty span.
func (p *passage) nameAt(i int) span {
	if i >= len(p.terms) || !p.terms[i].isName() || p.terms[i].lead != "" {
		return span{}
	}
	s := single(i)
	for s.size() < maxParty && p.continuesName(s.to) {
		s.to++
	}
	return s
}
