"""Classes of English words, each as a pattern for any one of them."""

from mnemo.facts import names
from mnemo.facts.wording import any_of


def _listed(words: frozenset[str]) -> str:
    return any_of(" ".join(word.replace("+", r"\+").replace(" ", "_") for word in sorted(words, reverse=True)))


# Grammar
AUXILIARY = any_of("be am is are was were been have has had do does did will would can could shall should must may")
PREPOSITION = any_of("about after at before by for from in into of off on out over through to under up with without")
DETERMINER = any_of("a an the this that these those my our your his her their some")
PAST = any_of(r"""\w+[^e]ed used freed was were had did got went made ran saw said told thought took gave came found
    left lost felt knew heard wrote built bought sent spent met ate slept broke forgot kept meant began won paid put
    woke drank drove sat fell hit caught brought chose threw understood wore grew held taught became gotta fought sang
    swam flew""")
ADVERB = any_of(r"\w{3,}(?<!pp)(?<!ep)ly even last first then so too all both ever kind sort almost sometimes now")
PLURAL = rf"(?!{DETERMINER}|{PREPOSITION})(?:[\w-]+ ){{0,2}}[\w-]+[^\Wsui]s\b"  # With no article: things in general.

# Time
HABIT = any_of("always never usually normally typically mostly mainly only often rarely seldom exclusively regularly")
_DAY = "(?:mon|tues|wednes|thurs|fri|satur|sun|week)day"
_PERIOD = rf"(?:day|morning|evening|night|week|weekend|month|year|sprint|quarter|summer|winter|{_DAY})"
ROUTINE = any_of(rf"""(?:every|each|alternate)_(?:\w+_)?{_PERIOD}s?
    {_DAY}s most_{_PERIOD}s weekends mornings evenings nights
    (?:once|twice|times|\d+x|days|hours|miles|km)_(?:a|per)_{_PERIOD}
    \w+_(?:days?|weeks?)_(?:out_of|in)_(?:\d|four|seven) (?:first|last)_\w+_of_(?:the|each|every)_{_PERIOD}
    (?:mon|tues?|wed)\w*_(?:to|through)_(?:thu|fri|sat)\w* daily weekly monthly nightly everyday""")
LONG_TIME = any_of(r"""for_(?:\S+_){0,3}(?:years?|yrs|months|decades?|ages) in_(?:\S+_)?years(?=$|_and|,)
    since_(?:\d{4}|i_was|childhood|birth|college|uni\w*|school|the_\w+0s) all_my_life
    my_(?:whole|entire)_(?:life|career) always_(?:has|have)_been lifelong""")
MONTH = any_of("january february march april may june july august september october november december")
LONG_AGO = any_of(rf"""(?:years?|yrs|months?)_(?:ago|back) last_(?:year|month|spring|summer|fall|autumn|winter)
    in_(?:19|20)\d\d in_{MONTH} as_a_(?:kid|child|teen\w*)""")
STANDING = any_of(r"""next_time(?!_i) in_all_\w+ from_now_on (?:going|moving)_forward in_(?:the_)?future
    from_here_on(?:_out)? by_default as_a_rule in_general at_all_times no_exceptions ever_again""")

# In the simple present most verbs tell of a habit. These tell of the moment, or of the conversation.
MOMENTARY = any_of(r"""think thinks guess needs? wants? wanna see gets? means? knows? understand wonder hope agree
    disagree feels? suppose believe keeps?_\w+ing try ask expect notice remember recall forget appreciate bet promise
    apologi[sz]e swear click press tap select open enter type paste pass reckon assume suspect doubt realis?z?e admit
    seems? looks? sounds? miss thank mind care say says hear imagine figure worry receive end_up wish gonna dunno asks
    admire cherish treasure value recommend suggest give_up finds? got take_it owe like love
    accept approve confirm insist vote second changed? have_to do_not_(?:have|see|get|know) re[ck]+om+end""")
# The same for code: what it does when it runs is the task at hand, not a lasting fact.
BEHAVES = any_of(r"""returns? throws? prints? shows? gives? says? fails? crash(?:es)? hangs? breaks? works? pass(?:es)?
    freezes? stops? loads? compiles? happens? appears? outputs? times?_out takes? keeps?_\w+ing looks? seems?
    starts?""")

# People
PLACE = _listed(names.PLACES)
KIN = _listed(names.KIN)
JOB = (
    rf"(?:{_listed(names.JOBS)}|"
    + any_of(r"""\w{3,}(?<!l)(?<!ex)(?<!ers)(?<!ns)(?<!ss)ist \w+ician \w+grapher
    \w{3,}(?:man|woman) student grad guard clerk assistant undergrad postdoc founder writer lead
    freelancer contractor apprentice intern trainee
    trucker driver farmer illustrator maintainer owner secretary treasurer chair carer caregiver tutor pilot retiree
    pensioner veteran widower widow""")
    + ")"
)
FAN = any_of("fan nerd geek buff enthusiast lover supporter addict reader gamer runner beginner newbie")
TRAIT = any_of(r"""vegan veggie vegetarian pesc[ae]tarian al+ergic intolerant diabetic prediabetic co?eliac \w*blind
    deaf dyslexic autistic asthmatic an[ae]+mic epileptic bipolar neurodivergent disabled \w*handed lefty married
    engaged divorced widowed single retired pregnant breastfeeding postpartum self-employed unemployed freelance remote
    muslim jewish christian catholic hindu buddhist sikh atheist religious sober teetotal fluent bilingual native gay
    trans non-?binary (?:gluten|dairy|sugar|nut)[-_]free hard_of_hearing introvert\w* picky sensitive_to prone_to
    (?:afraid|scared|terrified)_of keto halal kosher british american canadian australian irish scottish german french
    dutch italian spanish brazilian indian polish""")
HEALTH = any_of(r"""al+erg(?:y|ies) intolerance adhd add asthma diabetes prediabetes dyslexia autism disease disorder
    syndrome condition migraines insomnia anxiety depression \w+itis \w+osis \w+phobia \w{3,}[ae]mia hypo\w+ hyper\w+
    blood_pressure cholesterol ibs pcos ocd ptsd gerd reflux gout eczema epilepsy dementia cancer apno?ea crohn'?s
    parkinson'?s alzheimer'?s lupus tinnitus rsi sciatica vertigo carpal_tunnel pacemaker hearing_(?:aids?|loss)
    co?eliac chronic (?:bad|dodgy|weak|torn|herniated|flat|low|poor)_(?:\w+_)?(?:knees?|back|hip|shoulder|ankle|disc)
    low_vision (?:motion|car|sea)_?sick\w*""")
MEDICINE = any_of(r"""meds medication insulin thinners statins? ssris? antidepressants ozempic adderall lithium
    \w{3,}(?:formin|pril|olol|statin|sartan|oxine|aline|etine|pram|azole|farin|dipine)""")
BELONGING = any_of(r"""car bike truck van motorbike house flat apartment condo garden yard balcony allotment kitchen
    oven stove microwave fryer dishwasher laptop desktop pc machine computer phone keyboard monitors? camera piano
    guitar gpu nas homelab mortgage licen[cs]e passport visa citizenship degree phd masters mba background experience
    business shop company startup blog podcast newsletter channel band membership""")
ATTRIBUTE = any_of(r"""name nickname pronouns birthday anniversary wedding time_?zone language tongue hometown job role
    work
    title employer major thesis dissertation research hobby hobbies goal budget salary income rent commute schedule
    shifts? hours routine diet size height weight blood_type handle username editor ide shell os distro setup stack
    driver favou?rite fav fave preferred preference go[-_]to usual main peeve doctor therapist team clients students
    audience eyesight customers landlord coach flat income pension \w+_day surname
    first_language specialty obsession strength (?:weak|strong)_(?:spot|point|suit) partner friend""")
BODY = any_of("stomach gut skin eyes head back knees? joints sleep teeth throat lungs wrists? ears")

# Work
TOOL = _listed(names.TOOLS - {"go", "make", "word", "fish", "terminal", "teams", "vs"})
WORK = any_of("""app application project product service services api backend frontend site website platform library
    tool repo repository codebase database db stack team company game startup business system pipeline cli package
    monorepo env environment infra infrastructure cluster server ci docs client org office""")
# How a team works.
PROCESS = any_of(r"""releases? deploys? deployments? sprints? standups? retros? reviews? prs? pull_requests? commits?
    branch(?:es)? merges? hotfix(?:es)? tickets? tests? coverage builds? backups? migrations? docstrings? qa on-?call
    freeze demos? invoices? payroll changelog lint\w* secrets logs dependencies""")
# How an order for the task in hand starts.
ERRAND = any_of("""add build calculate change check compare convert create debug delete describe draft draw explain
    find fix generate get give help implement list look make move open plan print put read recommend refactor remind
    remove rename replace rewrite run schedule search send set show sort suggest summari[sz]e tell try turn update
    use walk write need let_us i_(?:need|want|would_like) we_need""")
# What people say they "have" when they set out a task or tell of their day.
AT_HAND = any_of(r"""questions? problems? issues? bugs? errors? ideas? clue time feeling doubts? points? requests?
    things? lists? arrays? dicts? \w*frames? tables? columns? rows? files? folders? strings? functions? class(?:es)?
    methods? scripts? forms? components? variables? objects? loops? quer(?:y|ies) csv json pdf \w*sheets? tests?
    branch(?:es)? conflicts? pr models? endpoints? pages? code data\w* documents? drafts? essays? emails? meetings?
    calls? exams? interviews? appointments? deadlines? presentations? dates? flights? party guests? people friends?
    plans? options? minutes? mins? hours? days? headache fever cough flu hangover leftovers? eggs chicken rice lot few
    couple bunch fun faith access enough left trouble dollars bucks euros homework assignments? tasks? tickets? numbers?
    photos? pics? pictures?""")
# What an assistant's answers are made of.
STYLE = any_of(r"""answers replies responses explanations emojis? bullets? bullet_points jargon preambles? fluff filler
    disclaimers apolog\w+ sugar-?coat\w* flatter\w* em[-_]?dashes concise brief blunt terse verbose wordy formal
    metric imperial celsius fahrenheit (?:british|american|uk|us|plain)_(?:english|spelling) small_talk lectur\w+
    caveats hedging summaries pleasantries 24[-_]?h\w*""")
