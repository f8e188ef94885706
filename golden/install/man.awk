# Writes the manual page from the command's own help, so that the two cannot differ.
# usage: awk -v program=build/goldrast -v version=VERSION -f man.awk

function escaped(text,    parts, count, i) {
    count = split(text, parts, /\\/)
    text = parts[1]
    for (i = 2; i <= count; i++)
        text = text "\\e" parts[i]
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    return "\\&" text
}

function trimmed(text) {
    sub(/^ +/, "", text)
    sub(/ +$/, "", text)
    return text
}

# An option's form, such as "-o, --output FILE", and then its help.
function print_option(line,    form) {
    match(line, /^ +(-., )?--[^ ]+ [^ ]*/)
    form = substr(line, 1, RLENGTH)
    print ".TP\n.B " escaped(trimmed(form)) "\n" escaped(trimmed(substr(line, length(form) + 1)))
}

# Help comes in four parts: usage, prose, options and examples.
function print_command(name,    help, line, part) {
    print ".SS " name
    help = program " " name " --help"
    part = "usage"
    while ((help | getline line) > 0) {
        if (line == "Options:" || line == "Example:") {
            part = line
            if (part == "Example:")
                print ".PP\nExample:\n.nf"
        } else if (line == "") {
            part = part == "usage" ? "prose" : part
            if (part == "prose")
                separate = 1
        } else if (part == "usage") {
            print ".B " escaped(substr(line, 8)) "\n.br"
        } else if (part == "Options:") {
            if (line !~ /--help /)
                print_option(line)
        } else {
            if (part == "prose" && separate)
                print ".PP"
            separate = 0
            print escaped(line) (part == "prose" && line ~ /^ / ? "\n.br" : "")
        }
    }
    print ".fi"
    close(help)
}

BEGIN {
    overview = program " --help"
    while ((overview | getline line) > 0) {
        if (line ~ /^  [a-z]/)
            summaries[++count] = trimmed(line)
        else if (line ~ /^Renders/)
            description = line
        else if (sub(/^Exit status: /, "", line))
            status = line
    }
    if (!count || !description || !status) {
        print "man.awk: cannot read " overview > "/dev/stderr"
        exit 1
    }

    print ".TH GOLDRAST 1 \"\" \"goldrast " version "\"\n.nh\n.ad l"
    print ".SH NAME\ngoldrast \\- golden images from a rasterizer that emulates a GPU"
    print ".SH SYNOPSIS\n.B goldrast\n.I COMMAND\n.RI [ ARGUMENT ...]"
    print ".SH DESCRIPTION\n" escaped(description)
    for (i = 1; i <= count; i++) {
        names[i] = substr(summaries[i], 1, index(summaries[i], " ") - 1)
        print ".TP 9\n.B " names[i] "\n" escaped(trimmed(substr(summaries[i], length(names[i]) + 1)))
    }
    print ".SH COMMANDS"
    for (i = 1; i <= count; i++)
        print_command(names[i])
    print ".SH EXIT STATUS\n" escaped(status)
    print ".SH ENVIRONMENT\n.TP\n.B GOLDRAST_ISA"
    print "The instruction set to use: baseline, avx2 or avx512. Results never depend on it."
    print ".SH SEE ALSO\nThe manual, in\n.I share/doc/goldrast\nunder the folder that goldrast is installed in."
}
