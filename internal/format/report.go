package format

// ReportMark starts every report that docagent writes, in HTML and in Markdown.
const ReportMark = "<!-- docagent report -->"
