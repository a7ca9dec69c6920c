package pool

// ageList chains the active slots from oldest to newest, so that RecycleOldest
// finds its victim in constant time.
type ageList struct {
	len            int
	oldest, newest slotID         // meaningless while len is 0
	links          table[ageLink] // by slot; the oldest's older and the newest's newer are meaningless
}

type ageLink struct{ older, newer slotID }

// push adds a slot as the newest.
func (l *ageList) push(id slotID) {
	l.links.ensure(id).older = l.newest
	if l.len == 0 {
		l.oldest = id
	} else {
		l.links.at(l.newest).newer = id
	}
	l.newest = id
	l.len++
}

func (l *ageList) remove(id slotID) {
	link := *l.links.at(id)
	switch id {
	case l.oldest:
		l.oldest = link.newer
	case l.newest:
		l.newest = link.older
	default:
		l.links.at(link.older).newer = link.newer
		l.links.at(link.newer).older = link.older
	}
	l.len--
}
