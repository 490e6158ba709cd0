// Package plaintext reads text in the encodings in which editors, spreadsheets
// and devices save it.
package plaintext

import (
	"bufio"
	"io"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader returns r as UTF-8 without byte-order marks, and with a space for
// each control character. It reads UTF-16, with or without a mark. Bytes that
// are not UTF-8 are read in the code page that an XML declaration names, or
// else as Windows-1252.
func NewReader(r io.Reader) io.Reader {
	buffered := bufio.NewReader(r)
	head, _ := buffered.Peek(256)
	r = buffered
	if len(head) >= 4 {
		switch {
		case head[0] == 0xFF && head[1] == 0xFE, head[0] != 0 && head[1] == 0 && head[3] == 0:
			r = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Reader(r)
		case head[0] == 0xFE && head[1] == 0xFF, head[0] == 0 && head[1] != 0 && head[2] == 0:
			r = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder().Reader(r)
		}
	}
	return transform.NewReader(r, mender{page: codePage(head)})
}

var declaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<\?xml[^>]*encoding\s*=\s*["']([^"']+)`)
})

func codePage(head []byte) *charmap.Charmap {
	if m := declaration().FindSubmatch(head); m != nil {
		switch strings.ToLower(string(m[1])) {
		case "windows-1250":
			return charmap.Windows1250
		case "windows-1251":
			return charmap.Windows1251
		case "iso-8859-2":
			return charmap.ISO8859_2
		case "iso-8859-15":
			return charmap.ISO8859_15
		}
	}
	return charmap.Windows1252
}

// A mender passes UTF-8 through and decodes any other byte by its code page.
type mender struct {
	transform.NopResetter
	page *charmap.Charmap
}

func (m mender) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	for nSrc < len(src) {
		if len(dst)-nDst < utf8.UTFMax {
			return nDst, nSrc, transform.ErrShortDst
		}
		if c := src[nSrc]; c < utf8.RuneSelf {
			if c < ' ' && c != '\n' && c != '\r' && c != '\t' {
				c = ' '
			}
			dst[nDst] = c
			nDst, nSrc = nDst+1, nSrc+1
			continue
		}
		if !atEOF && !utf8.FullRune(src[nSrc:]) {
			return nDst, nSrc, transform.ErrShortSrc
		}
		r, size := utf8.DecodeRune(src[nSrc:])
		if r == utf8.RuneError && size == 1 {
			r = m.page.DecodeByte(src[nSrc])
		}
		nSrc += size
		if r != 0xFEFF && r != 0xFFFE && r != 0xFFFF {
			nDst += utf8.EncodeRune(dst[nDst:], r)
		}
	}
	return nDst, nSrc, nil
}

// Clip returns text without surrounding space, cut to at most n bytes.
func Clip(text string, n int) string {
	text = strings.TrimSpace(text)
	return strings.Clone(strings.ToValidUTF8(text[:min(len(text), n)], ""))
}
