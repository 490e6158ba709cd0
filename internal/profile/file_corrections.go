package profile

import (
	"errors"
	"slices"
	"strconv"
)

// correctionTable is the heading of a [Correction] in the file.
const correctionTable = "corrections"

func (f *File) readCorrection(t table) error {
	id, _ := t.find("id")
	if id.value == "" {
		return mistakeAt(t.line, `a correction needs the activity's id, as in id = "1234567890"`)
	}
	if _, twice := f.Corrections[id.value]; twice {
		return mistakeAt(id.line, "activity %.40q has two corrections: make them one", id.value)
	}
	var c Correction
	for _, k := range t.keys {
		if k.name == "id" {
			continue
		}
		if err := c.Read(k.name, k.value); err != nil {
			return mistakeAt(k.line, "%w", err)
		}
	}
	if c.To > 0 && c.To <= c.From {
		return mistakeAt(t.line, "the crop's to must come after its from")
	}
	f.Corrections[id.value] = c
	return nil
}

// correctionAt returns the index of an activity's table in the document, or -1.
func (f *File) correctionAt(id string) int {
	return slices.IndexFunc(f.doc.tables, func(t table) bool {
		own, _ := t.find("id")
		return t.name == correctionTable && own.value == id
	})
}

// Correct takes back the named parts of an activity's correction, and then gives
// it those that c sets. The others stay, and a correction without any is dropped.
func (f *File) Correct(id string, c Correction, remove []string) error {
	if f.correctionAt(id) < 0 {
		if err := f.doc.appendTable(correctionTable, "id = "+strconv.Quote(id)); err != nil {
			return err
		}
	}
	at := f.correctionAt(id)
	for _, name := range CorrectionKeys {
		var err error
		switch value := c.written(name); {
		case value != "":
			err = f.doc.set(at, name, value)
		case slices.Contains(remove, name):
			err = f.doc.remove(at, name)
		}
		if err != nil {
			return err
		}
	}
	if len(f.doc.tables[at].keys) == 1 {
		if err := f.doc.removeTable(at); err != nil {
			return err
		}
	}
	if err := f.read(); err != nil {
		return errors.Unwrap(err) // its line is not one of the saved file
	}
	return nil
}
