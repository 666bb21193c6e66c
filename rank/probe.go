package rank

// A probe is a sum of vectors, spread over the vocabulary so that comparing it
// with another takes one pass over that one's terms.
type probe struct {
	idf, weights []float32
}

func (v *vocabulary) newProbe() probe { return probe{v.idf, make([]float32, len(v.idf))} }

func (p probe) add(d *doc, times float64) {
	scale := float32(times) / d.norm
	for _, t := range d.terms {
		idf := p.idf[t.id()]
		p.weights[t.id()] += scale * t.weight() * idf * idf
	}
}

func (p probe) clear(d *doc) {
	for _, t := range d.terms {
		p.weights[t.id()] = 0
	}
}

// dot is the cosine, when the probe holds one doc.
func (p probe) dot(d *doc) float64 {
	var sum float32
	for _, t := range d.terms {
		sum += p.weights[t.id()] * t.weight()
	}
	return float64(sum / d.norm)
}

func (p probe) holds(t term) bool { return p.weights[t.id()] > 0 }

// covers returns the share of d's headline, by rarity, that the probe holds.
func (p probe) covers(d *doc) float64 {
	found, all := float32(0), float32(1e-9)
	for _, t := range d.terms[:d.titleTerms] {
		all += p.idf[t.id()]
		if p.holds(t) {
			found += p.idf[t.id()]
		}
	}
	return float64(found / all)
}

// A holder keeps one doc in a probe until another is asked for.
type holder struct {
	probe probe
	held  *doc
}

func (v *vocabulary) newHolder() *holder { return &holder{probe: v.newProbe()} }

// hold returns a probe of d, which is good until the next call.
func (h *holder) hold(d *doc) probe {
	if h.held != d {
		if h.held != nil {
			h.probe.clear(h.held)
		}
		h.probe.add(d, 1)
		h.held = d
	}
	return h.probe
}
