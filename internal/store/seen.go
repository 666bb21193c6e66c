package store

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sort"
	"time"

	"report/internal/news"
)

// A seenList is what one profile has seen of one source: 16-byte records in
// key order, each a key and, in Unix seconds, when it was first seen and last
// listed. As one value a source, it costs a run a read for each source rather
// than for each item, and a write only for the sources that changed.
type seenList []byte

const seenRecord = 16

type sighting struct {
	key         news.Key
	first, last uint32
}

func (l seenList) len() int { return len(l) / seenRecord }

func (l seenList) at(i int) sighting {
	record := l[i*seenRecord:]
	return sighting{news.Key(binary.BigEndian.Uint64(record)), binary.BigEndian.Uint32(record[8:]), binary.BigEndian.Uint32(record[12:])}
}

func (l seenList) find(key news.Key) (first time.Time, found bool) {
	i, found := sort.Find(l.len(), func(i int) int { return cmp.Compare(key, l.at(i).key) })
	if !found {
		return time.Time{}, false
	}
	return time.Unix(int64(l.at(i).first), 0).UTC(), true
}

// with returns the list with items in it, and without what was last listed before cutoff.
func (l seenList) with(items []news.Item, now, cutoff time.Time) seenList {
	all := make([]sighting, 0, 2*len(items)+l.len())
	for i := range items {
		for _, key := range []news.Key{items[i].Key, items[i].GUID} {
			if key != 0 {
				all = append(all, sighting{key, uint32(items[i].FirstSeen.Unix()), uint32(now.Unix())})
			}
		}
	}
	for i := range l.len() {
		if old := l.at(i); int64(old.last) >= cutoff.Unix() {
			all = append(all, old)
		}
	}
	slices.SortFunc(all, func(a, b sighting) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(b.last, a.last)) })
	all = slices.CompactFunc(all, func(a, b sighting) bool { return a.key == b.key })
	list := make(seenList, 0, len(all)*seenRecord)
	for _, s := range all {
		list = binary.BigEndian.AppendUint64(list, uint64(s.key))
		list = binary.BigEndian.AppendUint32(list, s.first)
		list = binary.BigEndian.AppendUint32(list, s.last)
	}
	return list
}
