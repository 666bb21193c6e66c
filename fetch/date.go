package fetch

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"report/internal/news"
)

// zoneHours holds the abbreviations that have one meaning in practice. CST,
// BST, IST, AST and the like have several, so they give only a date.
var zoneHours = map[string]float64{
	"z": 0, "ut": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "cet": 1, "met": 1, "mez": 1, "cest": 2, "mest": 2, "mesz": 2,
	"eet": 2, "eest": 3, "msk": 3, "trt": 3, "wat": 1, "cat": 2, "sast": 2, "eat": 3, "idt": 3, "pkt": 5, "npt": 5.75,
	"ict": 7, "wib": 7, "wita": 8, "sgt": 8, "hkt": 8, "myt": 8, "pht": 8, "awst": 8, "wit": 9, "jst": 9, "kst": 9,
	"acst": 9.5, "acdt": 10.5, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13,
	"ndt": -2.5, "nst": -3.5, "adt": -3, "brt": -3, "art": -3, "est": -5, "edt": -4, "cdt": -5,
	"mst": -7, "mdt": -6, "pst": -8, "pdt": -7, "akst": -9, "akdt": -8, "hst": -10,
}

// monthNames are the ways in which a month begins in English, German, Dutch,
// French, Spanish, Portuguese, Italian and Russian.
var monthNames = [12][]string{
	{"jan", "jän", "ene", "gen", "янв"}, {"feb", "fév", "fev", "фев"}, {"mar", "mär", "mrz", "mrt", "maa", "мар"},
	{"apr", "avr", "abr", "апр"}, {"may", "mai", "mei", "mag", "мая", "май"}, {"jun", "juin", "giu", "июн"},
	{"jul", "juil", "lug", "июл"}, {"aug", "aoû", "aou", "ago", "авг"}, {"sep", "set", "сен"},
	{"oct", "okt", "out", "ott", "окт"}, {"nov", "ноя"}, {"dec", "dez", "déc", "dic", "дек"},
}

type datePatterns struct{ clock, part, compact *regexp.Regexp }

var dateForms = sync.OnceValue(func() datePatterns {
	return datePatterns{
		// hour, minute, second, am or pm, zone name, and an offset's sign, hours and minutes
		clock:   regexp.MustCompile(`(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?(?:([ap])\.?m\b\.?)? ?\(?([a-z]{1,5}\b)?\)? ?(?:([+-])(\d\d?):?(\d\d)?\b)?`),
		part:    regexp.MustCompile(`\d+|\pL+`),
		compact: regexp.MustCompile(`^(\d{4})(\d\d)(\d\d)(?:t(\d\d)(\d\d)(\d\d)|$)`),
	}
})

// parseDate reads a date as exactly as it is written and no more: without a
// sure zone it is a day, and if even the day is in doubt it is nil. gofeed and
// the date libraries guess UTC instead, and do not say that they did.
func parseDate(written string) (*time.Time, news.Precision) {
	if _, exact, isElement := strings.Cut(written, `datetime="`); isElement { // Drupal leaves its <time> in
		written, _, _ = strings.Cut(exact, `"`)
	}
	if written == "" || len(written) > 100 {
		return nil, ""
	}
	t, exact := commonDate(written)
	if !exact {
		t, exact = looseDate(strings.ToLower(strings.Join(strings.Fields(written), " ")))
	}
	switch t = t.UTC(); {
	case t.Year() <= 1970 || t.Year() > 9000: // how programs write "none"
		return nil, ""
	case exact:
		return &t, news.Exact
	}
	return &t, news.DayOnly
}

// commonDate is the quick way for the forms that nearly all feeds use.
func commonDate(written string) (time.Time, bool) {
	layout := time.RFC3339
	if at := strings.LastIndexByte(written, ' '); at > 0 {
		layout = time.RFC1123Z
		if hours, named := zoneHours[strings.ToLower(written[at+1:])]; named {
			t, err := time.Parse("Mon, 02 Jan 2006 15:04:05", written[:at])
			return t.Add(-time.Duration(hours * float64(time.Hour))), err == nil
		}
	}
	t, err := time.Parse(layout, written)
	return t, err == nil
}

func looseDate(s string) (t time.Time, exact bool) {
	forms := dateForms()
	if seconds := number(s); len(s) == 10 && seconds > 0 {
		return time.Unix(int64(seconds), 0), true
	}
	s = strings.TrimSuffix(forms.compact.ReplaceAllString(s, "$1-$2-$3 $4:$5:$6"), " ::")
	clock := forms.clock.FindStringSubmatch(s)
	if clock == nil {
		return calendarDay(s), false
	}
	rest := strings.Replace(s, clock[0], " ", 1)
	hours, sure := zoneHours[clock[5]]
	if clock[5] != "" && !sure {
		rest += " " + clock[5] // perhaps the month
	}
	if clock[6] != "" {
		hours, sure = float64(number(clock[7]))+float64(number(clock[8]))/60, number(clock[7]) <= 14
		if clock[6] == "-" {
			hours = -hours
		}
	}
	day, hour, minute, second := calendarDay(rest), number(clock[1]), number(clock[2]), number(clock[3])
	if clock[4] == "p" && hour < 12 {
		hour += 12
	} else if clock[4] == "a" && hour == 12 {
		hour = 0
	}
	if !sure || hour > 24 || minute > 59 || second > 60 {
		return day, false
	}
	return day.Add(time.Duration(hour*3600+minute*60+second-int(hours*3600)) * time.Second), true
}

// calendarDay returns midnight UTC of the day in s, or the zero time.
func calendarDay(s string) time.Time {
	var numbers []string
	month := 0
	for _, part := range dateForms().part.FindAllString(s, -1) {
		if part[0] <= '9' {
			numbers = append(numbers, part)
		} else if m := monthOf(part); m > 0 {
			month = m // the last, since "mar" is also Tuesday in Spanish
		}
	}
	var year, day int
	switch named := month > 0; {
	case named && len(numbers) == 2 && len(numbers[0]) == 4:
		year, day = number(numbers[0]), number(numbers[1])
	case named && len(numbers) == 2:
		day, year = number(numbers[0]), number(numbers[1])
		if len(numbers[1]) == 2 {
			year = 1970 + (year+30)%100
		}
	case len(numbers) == 3 && len(numbers[0]) == 4:
		year, month, day = number(numbers[0]), number(numbers[1]), number(numbers[2])
	case len(numbers) == 3 && len(numbers[2]) == 4:
		day, month, year = number(numbers[0]), number(numbers[1]), number(numbers[2])
		if month > 12 {
			day, month = month, day
		} else if day <= 12 && day != month && !strings.Contains(s, numbers[0]+".") {
			return time.Time{} // 01/02/2024; only with dots is the day always first
		}
	}
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if t.Day() != day || int(t.Month()) != month {
		return time.Time{}
	}
	return t
}

func monthOf(word string) int {
	for i, beginnings := range monthNames {
		for _, beginning := range beginnings {
			if strings.HasPrefix(word, beginning) {
				return i + 1
			}
		}
	}
	return 0
}

// number returns zero for anything that is not one.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
