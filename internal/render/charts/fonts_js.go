package charts

// installedFonts is empty in a browser, which shows a program no files.
func installedFonts() []string { return nil }
