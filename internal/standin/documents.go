package standin

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// What the Documents stand-in knows.
const (
	DocumentsSecret = "stand-in-secret" // Notion's token, and the Feishu app's secret
	NotionDatabase  = "0123456789abcdef0123456789abcdef"
	NotionPage      = "fedcba9876543210fedcba9876543210"
)

// Documents stands in for Notion at /notion and for Feishu at /feishu. Its
// lists have two entries a page, so that paging is always needed.
type Documents struct {
	Destination
	All    []*Document
	Logins int // to Feishu; only the latest token is valid

	clientTokens []string
}

// A Document is one page that was created.
type Document struct {
	Title      string
	Blocks     []string // each block's text
	Links      []string
	SharedWith []string
}

// NewDocuments returns the stand-in, with no documents.
func NewDocuments() *Documents {
	d := new(Documents)
	d.routeNotion()
	d.routeFeishu()
	return d
}

func (d *Documents) create(title string) string {
	d.All = append(d.All, &Document{Title: title})
	return strconv.Itoa(len(d.All) - 1)
}

func (d *Documents) named(r *http.Request) *Document {
	i, _ := strconv.Atoi(r.PathValue("id"))
	return d.All[i]
}

// paged returns the entries from a cursor on, and the next cursor.
func paged(entries []object, cursor string, size int) (page []object, next string, more bool) {
	start, _ := strconv.Atoi(cursor)
	end := min(start+size, len(entries))
	return entries[start:end], strconv.Itoa(end), end < len(entries)
}

func notionError(status int, message string) (int, any) {
	return status, object{"object": "error", "status": status, "message": message}
}

type notionRun struct {
	Text struct {
		Content string
		Link    *struct{ URL string }
	}
}

func (d *Documents) routeNotion() {
	guard := func(answer route) route {
		return func(r *http.Request, body []byte) (int, any) {
			switch {
			case r.Header.Get("Authorization") != "Bearer "+DocumentsSecret:
				return notionError(http.StatusUnauthorized, "API token is invalid.")
			case r.Header.Get("Notion-Version") == "" || len(body) > 500_000:
				return notionError(http.StatusBadRequest, "no version, or too large")
			case d.tooFast(3):
				return notionError(http.StatusTooManyRequests, "rate limited")
			}
			return answer(r, body)
		}
	}
	d.read("GET /notion/databases/{id}", guard(func(r *http.Request, _ []byte) (int, any) {
		if r.PathValue("id") != NotionDatabase {
			return notionError(http.StatusNotFound, "Could not find database")
		}
		return http.StatusOK, object{"data_sources": []object{{"id": "source"}}}
	}))
	d.read("GET /notion/data_sources/source", guard(func(*http.Request, []byte) (int, any) {
		return http.StatusOK, object{"properties": object{"Done": object{"type": "checkbox"}, "Titel": object{"type": "title"}}}
	}))
	d.read("POST /notion/data_sources/source/query", guard(func(_ *http.Request, body []byte) (int, any) {
		var query struct {
			Filter struct{ Title struct{ Equals string } }
		}
		_ = json.Unmarshal(body, &query)
		var results []object
		for i, document := range d.All {
			if document.Title == query.Filter.Title.Equals {
				results = append(results, object{"id": strconv.Itoa(i)})
			}
		}
		return http.StatusOK, object{"results": results}
	}))
	d.read("GET /notion/blocks/{id}/children", guard(func(r *http.Request, _ []byte) (int, any) {
		var children []object
		size := 2
		if id := r.PathValue("id"); id == NotionPage {
			for i, document := range d.All {
				children = append(children, object{"id": strconv.Itoa(i), "child_page": object{"title": document.Title}})
			}
		} else if len(id) == len(NotionPage) {
			return notionError(http.StatusNotFound, "Could not find block")
		} else {
			children, size = make([]object, len(d.named(r).Blocks)), 100
		}
		page, next, more := paged(children, r.URL.Query().Get("start_cursor"), size)
		return http.StatusOK, object{"results": page, "next_cursor": next, "has_more": more}
	}))
	d.write("POST /notion/pages", guard(func(_ *http.Request, body []byte) (int, any) {
		var page struct {
			Parent     map[string]string
			Properties map[string]struct{ Title []notionRun }
		}
		_ = json.Unmarshal(body, &page)
		title := page.Properties["Titel"].Title
		if page.Parent["data_source_id"] != "source" {
			title = page.Properties["title"].Title
		}
		if len(title) != 1 {
			return notionError(http.StatusBadRequest, "no such property")
		}
		return http.StatusOK, object{"id": d.create(title[0].Text.Content)}
	}))
	d.write("PATCH /notion/blocks/{id}/children", guard(d.appendToNotion))
}

func (d *Documents) appendToNotion(r *http.Request, body []byte) (int, any) {
	var sent struct{ Children []map[string]json.RawMessage }
	ok := json.Unmarshal(body, &sent) == nil && len(sent.Children) <= 100
	grown := *d.named(r)
	for _, block := range sent.Children {
		var content struct {
			Runs []notionRun `json:"rich_text"`
		}
		kind := strings.Trim(string(block["type"]), `"`)
		known := slices.Contains(strings.Fields("paragraph heading_1 heading_2 heading_3 quote callout bulleted_list_item divider"), kind)
		ok = json.Unmarshal(block[kind], &content) == nil && ok && known && len(content.Runs) <= 100
		words := ""
		for _, run := range content.Runs {
			words, ok = words+run.Text.Content, ok && utf16Length(run.Text.Content) <= 2000
			if link := run.Text.Link; link != nil {
				grown.Links, ok = append(grown.Links, link.URL), ok && len(link.URL) <= 2000 && strings.HasPrefix(link.URL, "http")
			}
		}
		grown.Blocks = append(grown.Blocks, words)
	}
	if !ok {
		return notionError(http.StatusBadRequest, "body failed validation")
	}
	*d.named(r) = grown
	return http.StatusOK, object{}
}

func feishuData(data object) (int, any) { return http.StatusOK, object{"code": 0, "data": data} }

func feishuError(code int) (int, any) {
	return http.StatusBadRequest, object{"code": code, "msg": "refused"}
}

func (d *Documents) routeFeishu() {
	guard := func(answer route) route {
		return func(r *http.Request, body []byte) (int, any) {
			if r.Header.Get("Authorization") != fmt.Sprint("Bearer tenant-", d.Logins) {
				return feishuError(99991663)
			} else if d.tooFast(3) {
				return feishuError(99991400)
			}
			return answer(r, body)
		}
	}
	d.read("POST /feishu/auth/v3/tenant_access_token/internal", func(_ *http.Request, body []byte) (int, any) {
		if !strings.Contains(string(body), `"app_secret":"`+DocumentsSecret+`"`) {
			return http.StatusOK, object{"code": 10014, "msg": "app secret invalid"}
		}
		d.Logins++
		return http.StatusOK, object{"code": 0, "tenant_access_token": fmt.Sprint("tenant-", d.Logins), "expire": 7200}
	})
	d.read("GET /feishu/drive/v1/files", guard(func(r *http.Request, _ []byte) (int, any) {
		var files []object
		for i, document := range d.All {
			files = append(files, object{"token": strconv.Itoa(i), "name": document.Title, "type": "docx"})
		}
		page, next, more := paged(files, r.URL.Query().Get("page_token"), 2)
		return feishuData(object{"files": page, "next_page_token": next, "has_more": more})
	}))
	d.write("POST /feishu/docx/v1/documents", guard(func(_ *http.Request, body []byte) (int, any) {
		var sent struct{ Title string }
		_ = json.Unmarshal(body, &sent)
		return feishuData(object{"document": object{"document_id": d.create(sent.Title)}})
	}))
	d.read("GET /feishu/docx/v1/documents/{id}/blocks/{block}", guard(func(r *http.Request, _ []byte) (int, any) {
		return feishuData(object{"block": object{"children": make([]string, len(d.named(r).Blocks))}})
	}))
	d.write("POST /feishu/docx/v1/documents/{id}/blocks/{block}/descendant", guard(d.appendToFeishu))
	d.write("POST /feishu/drive/v1/permissions/{id}/members", guard(func(r *http.Request, body []byte) (int, any) {
		var member struct {
			ID string `json:"member_id"`
		}
		if json.Unmarshal(body, &member) != nil || !strings.HasSuffix(member.ID, "@example.org") {
			return feishuError(1063001)
		}
		if document := d.named(r); !slices.Contains(document.SharedWith, member.ID) {
			document.SharedWith = append(document.SharedWith, member.ID)
		}
		return feishuData(nil)
	}))
}

func (d *Documents) appendToFeishu(r *http.Request, body []byte) (int, any) {
	var sent struct {
		IDs         []string `json:"children_id"`
		Descendants []map[string]json.RawMessage
	}
	token := r.URL.Query().Get("client_token")
	isUUID, _ := regexp.MatchString(`^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`, token)
	if json.Unmarshal(body, &sent) != nil || !isUUID || len(sent.Descendants) > 1000 || len(sent.IDs) != len(sent.Descendants) {
		return feishuError(1770001)
	}
	if slices.Contains(d.clientTokens, token) {
		return feishuData(nil)
	}
	kinds := map[string]string{"2": "text", "3": "heading1", "4": "heading2", "5": "heading3", "12": "bullet", "15": "quote", "22": "divider"}
	grown := *d.named(r)
	for _, block := range sent.Descendants {
		var content struct {
			Elements []struct {
				Run struct {
					Content string
					Style   struct{ Link *struct{ URL string } } `json:"text_element_style"`
				} `json:"text_run"`
			}
		}
		if json.Unmarshal(block[kinds[string(block["block_type"])]], &content) != nil {
			return feishuError(1770001)
		}
		words := ""
		for _, element := range content.Elements {
			if words += element.Run.Content; element.Run.Style.Link != nil {
				address, _ := url.QueryUnescape(element.Run.Style.Link.URL)
				grown.Links = append(grown.Links, address)
			}
		}
		grown.Blocks = append(grown.Blocks, words)
	}
	*d.named(r), d.clientTokens = grown, append(d.clientTokens, token)
	return feishuData(nil)
}
